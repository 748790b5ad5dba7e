import { readFile } from 'node:fs/promises';
import type { TestInquest } from '@inquest/testing';

/** Gives the processor time used so far, in microseconds, by each process. */
export type Meter = () => Promise<Map<number, number>>;

const MICROSECONDS_A_TICK = 10_000;

/** Linux only. A process that cannot be read, such as one on another host, gives NaN. */
async function timesOf(pids: number[]): Promise<Map<number, number>> {
  const timeOf = async (pid: number): Promise<[number, number]> => {
    const fields = (await readFile(`/proc/${pid}/stat`, 'utf8').catch(() => '')).split(' ');
    return [pid, (Number(fields[13]) + Number(fields[14])) * MICROSECONDS_A_TICK];
  };
  return new Map(await Promise.all(pids.map(timeOf)));
}

export const metersOf = (inquest: TestInquest): Record<'node' | 'postgres', Meter> => ({
  node: () => timesOf([...inquest.processes].flatMap(({ pid }) => pid ?? [])),
  async postgres() {
    const rows = await inquest.sql<{ pid: number }>(
      `SELECT pid FROM pg_stat_activity WHERE datname = current_database() AND backend_type = 'client backend'`,
    );
    return timesOf(rows.map(({ pid }) => pid));
  },
});

/** The most that its process has held so far, in MB. Linux only. */
export async function peakMemoryOf({ processes: [child] }: TestInquest): Promise<number> {
  const status = await readFile(`/proc/${child?.pid}/status`, 'utf8').catch(() => '');
  return Math.round(Number(/^VmHWM:\s*(\d+)/m.exec(status)?.[1]) / 1024);
}

export function meterOfMetrics(url: string): Meter {
  return async () => {
    const metrics = await (await fetch(`${url}/metrics`)).text();
    return new Map([[0, Number(/^process_cpu_seconds_total (.*)$/m.exec(metrics)?.[1]) * 1e6]]);
  };
}

/** What `work` gave, and the microseconds that it took by each meter. */
export async function metered<Result>(meters: Meter[], work: () => Promise<Result>): Promise<[Result, number[]]> {
  const read = (): Promise<Map<number, number>[]> => Promise.all(meters.map((meter) => meter()));
  const before = await read();
  const result = await work();
  const after = await read();
  const used = after.map((times, at) =>
    [...times].reduce((sum, [pid, time]) => sum + time - (before[at]?.get(pid) ?? 0), 0),
  );
  return [result, used];
}
