import type { Analysis, Entity } from '@inquest/contracts';
import type { Candidate, Context } from '../ranking/candidates';
import { hostOf } from '../states/workloads';
import type { AnalysisInput } from '../telemetry';
import { EXPORTER } from '../topology/entities';

/** A probe stands in for users, so any service may be behind what it sees. */
const PROBE = /blackbox|probe/i;

/** The workload or machine that an exporter's alert describes. */
function describedBy({ alert }: AnalysisInput, { entities }: Context): string | undefined {
  const labels = alert?.labels ?? {};
  const reporter = [labels.service, labels.job].find((name) => name && EXPORTER.test(name));
  if (!reporter || PROBE.test(reporter)) return undefined;
  return entities.serviceIn(labels) ?? labels.node ?? (labels.instance && hostOf(labels.instance));
}

function isTied({ entity, victims }: Candidate, name: string, { graph, entities }: Context): boolean {
  const reaches = (from: Entity, to: Entity): boolean =>
    [from, ...graph.below(from)].some((one) => one === to || graph.machinesOf(one).has(to));
  return entities.named(name).some((own) => victims.includes(own) || reaches(own, entity) || reaches(entity, own));
}

/**
 * On a bad night several things break at once, and the ranking finds the loudest whatever the alert. If an alert is
 * about one workload or machine and nothing links the two, that suspect is a lead and not the cause.
 */
export function unlessUnrelated(
  analysis: Analysis,
  top: Candidate | undefined,
  input: AnalysisInput,
  context: Context,
): Analysis {
  const name = describedBy(input, context);
  const explained = analysis.findings.some(({ kind }) => kind === 'state');
  if (!name || !top || explained || analysis.verdict !== 'root_cause' || isTied(top, name, context)) return analysis;
  const [first, ...rest] = analysis.suspects;
  const reason = {
    en: `Nothing that was read links it to ${name}, so it may be a separate problem. ${first!.reason.en}`,
    zh: `已读取的数据无法将它与 ${name} 联系起来，它可能是另一个问题。${first!.reason.zh}`,
  };
  return {
    ...analysis,
    verdict: 'inconclusive',
    onset: null,
    suspects: [{ ...first!, reason }, ...rest],
    ruledOut: [],
  };
}
