// npm run bench -- faults [full | short | sabotage | soak] [--seed 1] [--faults 100] [--diagnoses 1000] [--rate 2]
//                         [--minutes 20] [--apart] [--keep]
// `full` injects faults into two replicas of everything, and checks that nothing was lost or repeated. `short` is the
// few faults that `npm test` runs. `sabotage` breaks each guarantee once, and passes only if the checker finds them
// all. `soak` injects no faults. `--apart` gives each service its own process. A run that fails keeps its logs and its
// database, as does one with `--keep`. docs/figures.md has the results.
import { rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { parseArgs } from 'node:util';
import { itemAt } from '@inquest/analysis';
import { Random, required } from '@inquest/testing';
import { poison, TO_A_REPLICA, TO_ALL, type Stage } from './faults/catalogue';
import { check, resumptions } from './faults/check';
import { Cluster, LAYOUTS } from './faults/cluster';
import { readStored, type RunRecord } from './faults/record';
import { SABOTAGE } from './faults/sabotage';
import { schedule, type Planned } from './faults/schedule';
import { soak } from './faults/soak';
import { Stores } from './faults/stores';
import { Traffic } from './faults/traffic';
import { startWorld } from './faults/world';

const number = (value: number) => ({ type: 'string', default: String(value) }) as const;
const { values: options, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    seed: number(1),
    faults: number(100),
    diagnoses: number(1000),
    rate: number(2),
    minutes: number(20),
    apart: { type: 'boolean' },
    keep: { type: 'boolean' },
  },
});
const mode = positionals[0] ?? 'full';
const SHORT = ['kill', 'wipe Redis', 'reset callers', 'crash Postgres', 'tools fail', 'stall', 'kill', 'drain'];
/** No more visits begin while this many are open, so that a slow machine gets a longer run and not a backlog. */
const MAX_WAITING = 30;
const PATIENCE_MS = 180_000;
/** On a slow machine, the faults and the load stop here, and what has been done is checked. */
const STOP_AT = Date.now() + Number(options.minutes) * 60_000;

async function inflict(stage: Stage, plan: Planned[]): Promise<void> {
  for (const [index, { name, target, pauseMs }] of plan.entries()) {
    if (Date.now() > STOP_AT) return;
    await sleep(pauseMs);
    const replica = itemAt(stage.cluster.replicas, target);
    await replica.ready;
    const title = name in TO_ALL ? name : `${name}: ${replica.name}`;
    const { cases, waiting } = stage.traffic;
    console.error(`${new Date().toISOString()} ${index + 1}. ${title} (${cases.length} begun, ${waiting} open)`);
    stage.timeline.faults.push(title);
    await (TO_ALL[name] ?? required(TO_A_REPLICA[name], `the fault "${name}"`))(stage, replica);
  }
}

/** A third of the visits are pushed alerts, a fifth write, a quarter vote, and a tenth read the Prometheus. */
async function underLoad({ traffic, world }: Stage, agentId: string, harm: Promise<unknown>, least = 0): Promise<void> {
  const random = new Random(Number(options.seed));
  let harming = true;
  const over = harm.finally(() => (harming = false));
  for (let begun = 0; harming || (begun < least && Date.now() < STOP_AT); await sleep(1000 / Number(options.rate))) {
    if (traffic.waiting >= MAX_WAITING) continue;
    const kind = random.next();
    void traffic.visit({
      token: `case-${++begun}${random.next() < 0.2 ? '-write' : ''}`,
      pushed: kind < 1 / 3,
      votes: random.next() < 0.25,
      ...(kind > 0.9 && { agentId, alert: world.alert }),
    });
  }
  await over;
}

async function play(stage: Stage, agentId: string): Promise<void> {
  const random = new Random(Number(options.seed));
  const { length } = stage.cluster.replicas;
  if (mode === 'soak') return underLoad(stage, agentId, soak(stage, Number(options.minutes)));
  if (mode === 'short') {
    const plan = SHORT.map((name, at) => ({
      name,
      target: (at + 3) % length,
      pauseMs: at ? random.between(500, 1500) : 4000,
    }));
    return underLoad(stage, agentId, inflict(stage, plan));
  }
  if (mode === 'sabotage') {
    for (const sabotage of Object.values(SABOTAGE)) await sabotage(stage);
    return;
  }
  const harm = inflict(stage, schedule(random, length, Number(options.faults))).then(() =>
    Promise.race([poison(stage, 'case-0-poison'), sleep(PATIENCE_MS, undefined, { ref: false })]),
  );
  return underLoad(stage, agentId, harm, Number(options.diagnoses));
}

function summarise(record: RunRecord): void {
  const { faults, cases, diagnoses, arrivals, votes, deaths } = record;
  const waits = resumptions(record)
    .map(({ ms }) => Math.round(ms))
    .sort((a, b) => a - b);
  console.table({
    faults: faults.length,
    diagnoses: diagnoses.length,
    'of pushed alerts': cases.filter(({ pushed }) => pushed).length,
    succeeded: diagnoses.filter(({ status }) => status === 'succeeded').length,
    'events streamed': cases.flatMap(({ heard }) => heard).length,
    'MCP calls': arrivals.length,
    'writes approved': cases.filter(({ approved }) => approved).length,
    'writes made': arrivals.filter((call) => call.startsWith('restart')).length,
    votes: votes.length,
    'deaths of a process': deaths.length,
    'jobs and calls that they held': waits.length,
    'resumed after, median ms': waits[waits.length >> 1] ?? 0,
    'resumed after, longest ms': waits.at(-1) ?? 0,
  });
}

async function main(): Promise<void> {
  if (!['full', 'short', 'sabotage', 'soak'].includes(mode)) throw new Error(`There is no run "${mode}".`);
  const [stores, world] = await Promise.all([Stores.start(), startWorld()]);
  const cluster = new Cluster(stores, LAYOUTS[options.apart ? 'apart' : 'halves']);
  const traffic = new Traffic(cluster.client);
  const stage: Stage = { cluster, world, traffic, timeline: { faults: [], deaths: [], outages: [] } };
  console.error(`The logs and the database are in ${stores.folder}`);
  process.on('exit', () => cluster.replicas.forEach(({ child }) => child?.kill('SIGKILL')));
  for (const signal of ['SIGINT', 'SIGTERM']) process.on(signal, () => process.exit(1));
  let passed: boolean;
  try {
    await cluster.start();
    await play(stage, await world.connect(cluster.client));
    await traffic.finish(mode === 'sabotage' ? 1000 : PATIENCE_MS);
    const record: RunRecord = {
      ...stage.timeline,
      ...(await readStored(stores)),
      cases: traffic.cases,
      arrivals: world.arrivals,
      crashes: cluster.replicas.filter(({ crashes }) => crashes).map(({ name }) => name),
      endedAt: Date.now(),
    };
    writeFileSync(join(stores.folder, 'record.json'), JSON.stringify(record));
    summarise(record);
    // The short run is a test, which must pass on a machine of any speed.
    const verdicts = check(record).filter(([name]) => mode !== 'short' || name !== 'work resumes within 15 s');
    for (const [name, faults] of verdicts) {
      console.log(faults.length ? `BROKEN (${faults.length}): ${name}` : `held: ${name}`);
      for (const fault of faults.slice(0, 10)) console.log(`  ${fault}`);
    }
    passed = verdicts.every(([, faults]) => faults.length > 0 === (mode === 'sabotage'));
  } finally {
    await Promise.all([cluster.stop(), world.stop()]);
    await stores.stop();
  }
  if (passed && !options.keep) rmSync(stores.folder, { recursive: true });
  process.exit(passed ? 0 : 1);
}

void main();
