export type Priority = 'manual' | 'critical' | 'normal' | 'backtest';

export interface Candidate {
  id: string;
  workspaceId: string;
  priority: Priority;
  admitted: boolean;
}

const RANK: Record<Priority, number> = { manual: 0, critical: 1, normal: 2, backtest: 3 };
/**
 * Runs that rules start may fill 90% of the slots, so that people can start theirs. Those that are not critical may
 * fill 75%.
 */
const AUTOMATIC_SHARE = 0.9;
const NORMAL_SHARE = 0.75;
/**
 * With two runs, one reads while the other is analysed. More would only wait, because a backtest makes two requests at
 * a time.
 */
const BACKTEST_RUNS = 2;

/**
 * Chooses the waiting runs that get the free slots. The workspace that holds the fewest slots goes next, with its most
 * urgent run, and then its oldest.
 */
export function chooseRuns(runs: Candidate[], slots: number): Candidate[] {
  const held = new Map<string, number>();
  const used: Record<Priority, number> = { manual: 0, critical: 0, normal: 0, backtest: 0 };
  const take = ({ workspaceId, priority }: Candidate): void => {
    held.set(workspaceId, (held.get(workspaceId) ?? 0) + 1);
    used[priority]++;
  };
  const cap = (share: number): number => Math.max(1, Math.floor(slots * share));
  const total = (): number => used.manual + used.critical + used.normal + used.backtest;
  const live = runs.filter(({ priority }) => priority !== 'backtest');
  // A backtest starts no run while a live run is waiting in any workspace, or is running in its own.
  const isQuietFor = ({ workspaceId }: Candidate): boolean =>
    used.backtest < BACKTEST_RUNS &&
    total() < cap(NORMAL_SHARE) &&
    !live.some((run) => !run.admitted || run.workspaceId === workspaceId);
  const fits = ({ priority }: Candidate): boolean =>
    total() < slots &&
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
    for (const run of waiting) {
      const mayStart = run.priority === 'backtest' ? isQuietFor(run) : fits(run);
      if (mayStart && (!next || load(run) < load(next))) next = run;
    }
    if (!next) return chosen;
    waiting.delete(next);
    take(next);
    chosen.push(next);
  }
}
