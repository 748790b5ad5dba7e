import type { IncidentRules, Labels, SkipReason } from '@inquest/contracts';
import { labelTest, parseMatchers } from '@inquest/matchers';
import type { AlertRow } from '../alerts/alert-rows';
import { CRITICAL, INFO, rankOfLevel } from '../alerts/severity';
import type { IncidentRow } from '../incidents/incident-row';

export type Candidate = Pick<AlertRow, 'id' | 'name' | 'rank' | 'labels'>;

export type Admission =
  | { outcome: 'diagnose'; lead: Candidate; agentId: string | null }
  | { outcome: 'skip'; reason: SkipReason }
  | { outcome: 'unchanged' };

type RuleOutcome = { agentId: string | null } | { reason: SkipReason };

type Rule = IncidentRules['rules'][number] & { fits(labels: Labels): boolean };

function applyRules({ labels, rank }: Candidate, rules: Rule[]): RuleOutcome {
  const rule = rules.find(({ fits, minLevel }) => rank >= rankOfLevel(minLevel) && fits(labels));
  if (rule) return rule.action === 'diagnose' ? { agentId: rule.agentId } : { reason: 'rule' };
  return rank === INFO ? { reason: 'info' } : { agentId: null };
}

/** 20% of the hourly limit is reserved for critical incidents, so that a noisy hour cannot block one. */
export function capForRank(hourlyCap: number, rank: number): number {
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
  const ruled = alerts.map((alert) => ({ alert, ...applyRules(alert, tested) }));
  const covered = ruled.filter((each) => 'agentId' in each);
  const isNews = ({ name, rank }: Candidate): boolean =>
    incident.lookAgain || rank > incident.diagnosedRank || !incident.diagnosedNames.includes(name);
  if (incident.diagnosisCount && !covered.some(({ alert }) => isNews(alert))) return { outcome: 'unchanged' };
  const [lead] = covered;
  if (!lead) return { outcome: 'skip', reason: ruled.find((each) => 'reason' in each)?.reason ?? 'rule' };
  if (startedThisHour >= capForRank(hourlyCap, lead.alert.rank)) return { outcome: 'skip', reason: 'hourly_cap' };
  return { outcome: 'diagnose', lead: lead.alert, agentId: lead.agentId };
}
