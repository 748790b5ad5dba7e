// Diagnoses on a large estate, one at a time and in storms: what they find, and what they cost Prometheus and Inquest.
// Usage: estate [--products 7] [--minutes 55] [--folder FOLDER] [--storms 10,60] [--runs 20]
// A product has 19 services and about 49,000 series. With a folder, the samples are written once and kept there.
import { parseArgs } from 'node:util';
import { itemAt } from '@inquest/analysis';
import { startInquest, type TestInquest } from '@inquest/testing';
import { timeFeatures } from './estate/features';
import { type Asked, send } from './estate/front';
import { layOut, type PlannedAlert, pagesOf } from './estate/layout';
import { serveEstate } from './estate/prometheus';
import { type Diagnostic, isRight, Trial } from './estate/trial';
import { metered, meterOfMetrics, metersOf, peakMemoryOf } from './intake/meters';
import { storedBytes } from './measure/stored';
import { median, quantile, timed } from './measure/timing';

/** A connection's default. */
const CONCURRENCY = 8;
/** The alerts of a storm start over this many seconds. */
const STORM_SECONDS = 120;

interface Cost {
  diagnostics: Diagnostic[];
  asked: Asked[];
  began: number;
  seconds: number;
  prometheusCpu: number;
  inquestCpu: number;
  storedKb: number;
}

const rounded = (value: number): number => Number(value.toPrecision(3));
const sum = (values: number[]): number => values.reduce((total, value) => total + value, 0);

async function costOf(
  inquest: TestInquest,
  url: string,
  trial: Trial,
  work: () => Promise<Diagnostic[]>,
): Promise<Cost> {
  const stored = async (): Promise<number> => sum([...(await storedBytes(inquest)).values()]);
  const before = await stored();
  trial.front.asked.length = 0;
  const began = Date.now();
  const [diagnostics, [prometheus = 0, node = 0]] = await metered([meterOfMetrics(url), metersOf(inquest).node], work);
  return {
    diagnostics,
    asked: [...trial.front.asked],
    began,
    seconds: (Date.now() - began) / 1000,
    prometheusCpu: prometheus / 1e6,
    inquestCpu: node / 1e6,
    storedKb: ((await stored()) - before) / 1000 / diagnostics.length,
  };
}

/**
 * Times the requests that a diagnosis made before its first verdict, when they are sent again all at once and alone.
 */
function aloneMs(url: string, { asked, diagnostics: [diagnostic] }: Cost): Promise<number> {
  const queue = asked.filter(({ at }) => at < Date.parse(diagnostic?.verdictAt ?? '')).values();
  const lane = async (): Promise<void> => {
    for (const request of queue) await (await send(url, request)).arrayBuffer();
  };
  return timed(() => Promise.all(Array.from({ length: CONCURRENCY }, lane)));
}

function summaryOf(costs: Cost[], pages: PlannedAlert[]): Record<string, number | string> {
  const typical = (of: (cost: Cost) => number): number => rounded(median(costs.map(of)));
  const diagnostics = costs.flatMap((cost) => cost.diagnostics);
  const right = pages.filter((page, index) => diagnostics[index] && isRight(diagnostics[index], page)).length;
  return {
    right: `${right} of ${pages.length}`,
    wrong: diagnostics.filter(({ verdict }) => verdict === 'root_cause').length - right,
    requests: typical(({ asked }) => asked.length),
    'that differ': typical(({ asked }) => new Set(asked.map(({ path, parameters }) => path + parameters)).size),
    'MB read': typical(({ asked }) => sum(asked.map(({ bytes }) => bytes)) / 1e6),
    'Prometheus CPU s': typical(({ prometheusCpu }) => prometheusCpu),
    'at most': rounded(Math.max(...costs.map(({ prometheusCpu }) => prometheusCpu))),
    'Inquest CPU s': typical(({ inquestCpu }) => inquestCpu),
    'kB stored each': typical(({ storedKb }) => storedKb),
    's to the end': typical(({ seconds }) => seconds),
  };
}

/** Each run has a connection of its own, on which a second alert, of another product, follows the first. */
async function oneAtATime(inquest: TestInquest, url: string, pages: PlannedAlert[], runs: number): Promise<void> {
  const rounds = { first: [] as [PlannedAlert, Cost, number][], next: [] as [PlannedAlert, Cost, number][] };
  for (let run = 0; run < runs; run++) {
    const trial = await Trial.start(inquest, url);
    for (const [nth, round] of Object.values(rounds).entries()) {
      const page = itemAt(pages, (run * 6 + nth * 11) % pages.length);
      const cost = await costOf(inquest, url, trial, async () => [await trial.page(page)]);
      round.push([page, cost, await aloneMs(trial.front.url, cost)]);
    }
    await trial.front.stop();
  }
  const rows = Object.entries(rounds).map(([name, round]) => {
    const costs = round.map(([, cost]) => cost);
    const verdicts = costs.map(({ diagnostics, began }) => Date.parse(diagnostics[0]?.verdictAt ?? '') - began);
    const alone = round.map(([, , ms]) => ms);
    const summary = summaryOf(
      costs,
      round.map(([page]) => page),
    );
    return [
      name,
      { ...summary, 'verdict p95 ms': quantile(verdicts, 0.95), 'alone p95 ms': Math.round(quantile(alone, 0.95)) },
    ];
  });
  console.table(Object.fromEntries(rows));
}

async function storm(inquest: TestInquest, url: string, all: PlannedAlert[], size: number): Promise<void> {
  const trial = await Trial.start(inquest, url);
  const pages = Array.from({ length: size }, (_, nth) => itemAt(all, (nth * 6) % all.length));
  const cost = await costOf(inquest, url, trial, () =>
    Promise.all(pages.map((page, nth) => trial.ask(page, (nth * STORM_SECONDS) / size))),
  );
  await trial.front.stop();
  console.table({ [`${size} at once`]: { ...summaryOf([cost], pages), 'peak MB': await peakMemoryOf(inquest) } });
}

async function main(): Promise<void> {
  const { values } = parseArgs({
    options: {
      products: { type: 'string', default: '7' },
      minutes: { type: 'string', default: '55' },
      folder: { type: 'string' },
      storms: { type: 'string', default: '10,60' },
      runs: { type: 'string', default: '20' },
    },
  });
  const services = layOut(Number(values.products));
  const pages = pagesOf(services);
  const prometheus = await serveEstate(services, 60 * Number(values.minutes), values.folder);
  const inquest = await startInquest({ env: { INQUEST_CHECK_REPLIES: 'false' } });
  try {
    if (Number(values.runs)) await oneAtATime(inquest, prometheus.url, pages, Number(values.runs));
    for (const size of values.storms.split(',').map(Number))
      if (size) await storm(inquest, prometheus.url, pages, size);
    await timeFeatures(inquest, prometheus.url, pages);
  } finally {
    await Promise.all([inquest.stop(), prometheus.stop()]);
  }
}

void main();
