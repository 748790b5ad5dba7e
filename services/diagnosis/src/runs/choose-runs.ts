export type Priority = 'manual' | 'critical' | 'normal';

export interface Candidate {
  id: string;
  workspaceId: string;
  priority: Priority;
  admitted: boolean;
}

const RANK: Record<Priority, number> = { manual: 0, critical: 1, normal: 2 };
/** Runs that rules started leave a tenth of the slots to people, and ordinary ones leave more to critical ones. */
const AUTOMATIC_SHARE = 0.9;
const NORMAL_SHARE = 0.75;

/** Which waiting runs get the free slots: the workspace with the fewest goes next, with its most urgent and oldest. */
export function chooseRuns(runs: Candidate[], slots: number): Candidate[] {
  const held = new Map<string, number>();
  const used: Record<Priority, number> = { manual: 0, critical: 0, normal: 0 };
  const take = ({ workspaceId, priority }: Candidate): void => {
    held.set(workspaceId, (held.get(workspaceId) ?? 0) + 1);
    used[priority]++;
  };
  const cap = (share: number): number => Math.max(1, Math.floor(slots * share));
  const fits = ({ priority }: Candidate): boolean =>
    used.manual + used.critical + used.normal < slots &&
    (priority === 'manual' || used.critical + used.normal < cap(AUTOMATIC_SHARE)) &&
    (priority !== 'normal' || used.normal < cap(NORMAL_SHARE));

  runs.filter((run) => run.admitted).forEach(take);
  const waiting = new Set(
    runs.filter((run) => !run.admitted).sort((a, b) => RANK[a.priority] - RANK[b.priority] || (a.id < b.id ? -1 : 1)),
  );
  const load = (run: Candidate): number => held.get(run.workspaceId) ?? 0;
  const chosen: Candidate[] = [];
  for (;;) {
    let next: Candidate | undefined;
    for (const run of waiting) if (fits(run) && (!next || load(run) < load(next))) next = run;
    if (!next) return chosen;
    waiting.delete(next);
    take(next);
    chosen.push(next);
  }
}
