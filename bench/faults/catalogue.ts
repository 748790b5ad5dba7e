import { setTimeout as sleep } from 'node:timers/promises';
import { required } from '@inquest/testing';
import { RESUME_MS } from './check';
import type { Cluster } from './cluster';
import type { Timeline } from './record';
import type { Replica } from './replica';
import type { Traffic } from './traffic';
import type { World } from './world';

export interface Stage {
  cluster: Cluster;
  world: World;
  traffic: Traffic;
  timeline: Timeline;
}

/** Resolves when the fault has ended, which is before Inquest has recovered from it. */
export type Fault = (stage: Stage, replica: Replica) => Promise<unknown>;

const BRIEF_MS = 3000;

export async function kill({ timeline }: Stage, replica: Replica): Promise<void> {
  timeline.deaths.push({ holder: replica.holder, at: Date.now() });
  await replica.end('SIGKILL');
  await replica.ready;
}

const freeze =
  (ms: number): Fault =>
  async ({ timeline }, { child, holder }) => {
    if (ms > RESUME_MS) timeline.deaths.push({ holder, at: Date.now() });
    process.kill(required(child.pid, 'a process id'), 'SIGSTOP');
    await sleep(ms);
    process.kill(required(child.pid, 'a process id'), 'SIGCONT');
  };

const restartPostgres =
  (signal: NodeJS.Signals): Fault =>
  async ({ cluster, timeline }) => {
    const from = Date.now();
    await cluster.stores.restart('postgres', signal);
    timeline.outages.push({ from, to: Date.now() });
  };

const cuts = (['Postgres', 'Redis', 'callers'] as const).flatMap((peer) =>
  (['reset', 'silence'] as const).map((cut): [string, Fault] => [
    `${cut} ${peer}`,
    async (_, { wires }) => wires[peer].forEach((wire) => wire[cut]()),
  ]),
);

const moods = (['tools', 'model'] as const).flatMap((part) =>
  (['hang', 'flood', 'fail'] as const).map((mood): [string, Fault] => [
    `${part} ${mood}`,
    async ({ world }) => {
      world.moods[part] = mood;
      await sleep(BRIEF_MS);
      world.moods[part] = 'well';
    },
  ]),
);

/** The faults that hit a single process. */
export const TO_A_REPLICA: Record<string, Fault> = {
  kill,
  drain: (_, replica) => replica.end('SIGTERM').then(() => replica.ready),
  stall: freeze(BRIEF_MS),
  freeze: freeze(RESUME_MS + 2000),
  ...Object.fromEntries(cuts),
};

export const TO_ALL: Record<string, Fault> = {
  'restart Postgres': restartPostgres('SIGINT'),
  'crash Postgres': restartPostgres('SIGQUIT'),
  'restart Redis': ({ cluster }) => cluster.stores.restart('redis', 'SIGKILL'),
  'wipe Redis': ({ cluster }) => cluster.stores.redis('FLUSHALL'),
  ...Object.fromEntries(moods),
};

/** Starts a diagnosis whose worker is killed each time that it gets to its last question to the model. */
export function poison(stage: Stage, token: string, afterDeath?: () => Promise<unknown>): Promise<void> {
  stage.world.traps.set(token, async () => {
    const worker = await stage.cluster.workerOf(token);
    if (worker) await Promise.all([kill(stage, worker), afterDeath?.()]);
  });
  return stage.traffic.visit({ token });
}
