import { client } from '../../api';
import { isActive, type Chain } from './apply-events';

/** The findings and evidence of runs that have ended do not change, and they are most of a chain, so they are read once. */
export async function readChain(id: string, known: Chain | undefined, signal: AbortSignal): Promise<Chain> {
  const runs = known && !isActive(known.task) ? known.runs : [];
  // While a later run is under way, only the diagnosis's own evidence is sure to be whole.
  const ended = new Set((known?.task.settled ? runs : runs.slice(0, 1)).map((run) => run.id));
  const kept = known?.evidence.filter(({ runId }) => ended.has(runId)) ?? [];
  const chain = await client.getEvidenceChain({ id, evidenceAfter: kept.at(-1)?.number }, { signal });
  if (!kept.length) return chain;
  const analysis = chain.task.analysis && { ...chain.task.analysis, findings: known?.task.analysis?.findings ?? [] };
  return { ...chain, task: { ...chain.task, analysis }, evidence: [...kept, ...chain.evidence] };
}
