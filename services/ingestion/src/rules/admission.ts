import type { IncidentRules, Labels, SkipReason } from '@inquest/contracts';
import { labelTest, parseMatchers } from '@inquest/matchers';
import { CRITICAL, INFO, rankOfLevel } from '../alerts/severity';
import type { IncidentRow } from '../incidents/incident-row';

export interface Candidate {
  id: string;
  name: string;
  rank: number;
  labels: Labels;
}

export type Admission =
  | { outcome: 'diagnose'; lead: Candidate; agentId: string | null }
  | { outcome: 'skip'; reason: SkipReason }
  | { outcome: 'unchanged' };

type Ruling = { agentId: string | null } | { reason: SkipReason };

type Rule = IncidentRules['rules'][number] & { fits(labels: Labels): boolean };

function rulingFor({ labels, rank }: Candidate, rules: Rule[]): Ruling {
  const rule = rules.find(({ fits, minLevel }) => rank >= rankOfLevel(minLevel) && fits(labels));
  if (rule) return rule.action === 'diagnose' ? { agentId: rule.agentId } : { reason: 'rule' };
  return rank === INFO ? { reason: 'info' } : { agentId: null };
}

/** The last fifth of the cap is kept for critical incidents, so that a noisy hour cannot shut one out. */
export function allowance(hourlyCap: number, rank: number): number {
  return rank === CRITICAL ? hourlyCap : hourlyCap - Math.floor(hourlyCap / 5);
}

/** Whether an incident gets a diagnosis now. Its `alerts` come with the leading one first. */
export function admit(
  incident: Pick<IncidentRow, 'diagnosisCount' | 'diagnosedNames' | 'diagnosedRank' | 'lookAgain'>,
  alerts: Candidate[],
  { rules, hourlyCap }: Pick<IncidentRules, 'rules' | 'hourlyCap'>,
  startedThisHour: number,
): Admission {
  const tested = rules.map((rule) => ({ ...rule, fits: labelTest(rule.match.flatMap(parseMatchers)) }));
  const ruled = alerts.map((alert) => ({ alert, ...rulingFor(alert, tested) }));
  const covered = ruled.filter((each) => 'agentId' in each);
  const isNews = ({ name, rank }: Candidate): boolean =>
    incident.lookAgain || rank > incident.diagnosedRank || !incident.diagnosedNames.includes(name);
  if (incident.diagnosisCount && !covered.some(({ alert }) => isNews(alert))) return { outcome: 'unchanged' };
  const [lead] = covered;
  if (!lead) return { outcome: 'skip', reason: ruled.find((each) => 'reason' in each)?.reason ?? 'rule' };
  if (startedThisHour >= allowance(hourlyCap, lead.alert.rank)) return { outcome: 'skip', reason: 'hourly_cap' };
  return { outcome: 'diagnose', lead: lead.alert, agentId: lead.agentId };
}
