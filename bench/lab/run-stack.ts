import type { Case } from './case';
import { startMonitoring } from './monitoring';
import { Player } from './play';
import type { Recorder } from './recorder';
import { Site } from './site';
import { isFault, type Stack } from './stack';

/** Whoever receives the pages and diagnoses them. */
export interface Responder {
  /** An entry of Alertmanager's `webhook_configs`. */
  webhook: object;
  /** Called before each scenario. */
  prepare(prometheusUrl: string): Promise<void>;
  answer(cases: Case[]): Promise<void>;
}

export interface RunOptions {
  warmUpMs: number;
  calmMs: number;
  recorder?: Recorder;
  responder?: Responder;
}

const log = (text: string): void => console.error(`${new Date().toISOString().slice(11, 19)} ${text}`);

/** Starts a stack, plays its scenarios and stops it. Returns the ids of the scenarios that gave no case. */
export async function runStack(stack: Stack, { warmUpMs, calmMs, recorder, responder }: RunOptions): Promise<string[]> {
  const site = new Site();
  const interrupt = (): void => void site.close().finally(() => process.exit(130));
  process.once('SIGINT', interrupt).once('SIGTERM', interrupt);
  try {
    const system = await stack.start(site);
    const monitoring = await startMonitoring(site, stack, responder ? [responder.webhook] : []);
    log(`Warming up for ${warmUpMs / 1000} s. Prometheus is at ${monitoring.url}`);
    const player = new Player(stack, system, monitoring);
    await player.calm(warmUpMs);
    await recorder?.describe(monitoring);

    const leftOut: string[] = [];
    for (const scenario of stack.scenarios) {
      log(scenario.id);
      await responder?.prepare(monitoring.url);
      try {
        const cases = await player.play(scenario, async (found) => responder?.answer(found));
        for (const { id, seenIn, mechanism } of cases) log(`  ${id}: ${seenIn ?? mechanism}`);
        await recorder?.add(cases, monitoring);
      } catch (error) {
        log(`  left out: ${(error as Error).message}`);
        leftOut.push(scenario.id);
      }
      if (scenario !== stack.scenarios.at(-1)) await player.calm(isFault(scenario) ? calmMs : calmMs / 3);
    }
    return leftOut;
  } finally {
    process.off('SIGINT', interrupt).off('SIGTERM', interrupt);
    await site.close();
  }
}
