import { setTimeout as sleep } from 'node:timers/promises';
import type { Daemon } from './site';
import type { Undo } from './site';

/** Does something again and again, with a pause between. It may fail, as anything may while a fault lasts. */
export function repeat(pauseMs: number, action: () => Promise<unknown>): Undo {
  const stopping = new AbortController();
  const loop = (async () => {
    while (!stopping.signal.aborted) {
      await action().catch(() => undefined);
      await sleep(pauseMs, undefined, { signal: stopping.signal }).catch(() => undefined);
    }
  })();
  return () => {
    stopping.abort();
    return loop;
  };
}

/** Joins several undos into one. */
export function all(undos: Undo[]): Undo {
  return () => Promise.all(undos.map((undo) => undo()));
}

export async function each(replicas: Daemon[], disturb: (replica: Daemon) => Undo | Promise<Undo>): Promise<Undo> {
  return all(await Promise.all(replicas.map(disturb)));
}

/** Switches on a leak, which only a restart fixes. */
export function leak(replica: Daemon, name: string): Undo {
  const switchOff = replica.switchOn(name);
  return () => {
    switchOff();
    return replica.restart();
  };
}

/** Restarts replicas one by one with another environment. The undo rolls them back. */
export async function release(replicas: Daemon[], env: NodeJS.ProcessEnv): Promise<Undo> {
  const roll = async (settings: NodeJS.ProcessEnv): Promise<void> => {
    for (const replica of replicas) {
      await replica.restart(settings);
      // The balancer needs a health check to take the replica back.
      await sleep(2500);
    }
  };
  await roll(env);
  return () => roll({});
}

/** The undo of a disturbance that needs none. */
export const leave: Undo = () => undefined;
