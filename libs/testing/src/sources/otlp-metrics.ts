import type { Labels } from '@inquest/contracts';

/** Requests of one kind that one service handles or makes. Durations are in seconds. */
export interface PushedTimer {
  service: string;
  metric: string;
  attributes: Labels;
  /** Both take seconds after the start of the history. */
  rate: (second: number) => number;
  mean: (second: number) => number;
}

/** All three are in seconds. `from` and `to` count from the epoch. */
interface History {
  from: number;
  to: number;
  interval: number;
}

/** Powers of two, so that the same buckets serve an explicit histogram and an exponential one of scale 0. */
const EXPONENTS = Array.from({ length: 14 }, (_, index) => index - 9);
const CUMULATIVE = 2;

const attributesOf = (labels: Labels): object[] =>
  Object.entries(labels).map(([key, stringValue]) => ({ key, value: { stringValue } }));

function pointsOf(
  { attributes, rate, mean }: PushedTimer,
  { from, to, interval }: History,
  exponential: boolean,
): object[] {
  const points: object[] = [];
  let totals = EXPONENTS.map(() => 0);
  let sum = 0;
  for (let time = from; time <= to; time += interval) {
    const requests = rate(time - from) * interval;
    const seconds = mean(time - from);
    const above = (exponent: number): number => Math.exp(-(2 ** exponent) / seconds);
    const shares = EXPONENTS.map((exponent, index) => (index ? above(exponent - 1) : 1) - above(exponent));
    totals = totals.map((total, index) => total + requests * (shares[index] ?? 0));
    sum += requests * seconds;
    const bucketCounts = totals.map(Math.round);
    const buckets = exponential
      ? { scale: 0, positive: { offset: Math.min(...EXPONENTS) - 1, bucketCounts } }
      : { explicitBounds: EXPONENTS.map((exponent) => 2 ** exponent), bucketCounts: [...bucketCounts, 0] };
    const count = bucketCounts.reduce((all, one) => all + one, 0);
    points.push({ attributes: attributesOf(attributes), timeUnixNano: `${time}000000000`, count, sum, ...buckets });
  }
  return points;
}

/** Pushes a history of request durations to a Prometheus 3, as the OpenTelemetry SDK of each service would have. */
export async function pushTimers(
  url: string,
  timers: PushedTimer[],
  history: History,
  exponential: boolean,
): Promise<void> {
  const resourceMetrics = timers.map((timer) => {
    const { service, metric } = timer;
    const identity = { 'service.namespace': 'shop', 'service.name': service, 'service.instance.id': `${service}-1` };
    const data = { aggregationTemporality: CUMULATIVE, dataPoints: pointsOf(timer, history, exponential) };
    return {
      resource: { attributes: attributesOf(identity) },
      scopeMetrics: [
        { metrics: [{ name: metric, unit: 's', [exponential ? 'exponentialHistogram' : 'histogram']: data }] },
      ],
    };
  });
  const reply = await fetch(`${url}/api/v1/otlp/v1/metrics`, {
    method: 'POST',
    headers: { 'content-type': 'application/json' },
    body: JSON.stringify({ resourceMetrics }),
  });
  if (!reply.ok) throw new Error(`Prometheus refused the metrics: ${await reply.text()}`);
}
