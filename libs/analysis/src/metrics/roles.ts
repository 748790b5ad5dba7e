import { isFailedStatus } from '@inquest/catalogue';
import type { Labels, Unit } from '@inquest/contracts';
import type { Category } from '../anomaly';
import type { MetricSeries } from '../series';
import { plainWords } from '../topology/words';

/** What a metric measures, by the naming conventions of Prometheus, OpenTelemetry, cAdvisor and the clouds. */
export interface Role {
  category: Category;
  unit: Unit;
  /** Turns a value into `unit`. */
  factor: number;
  /** It counts what went well, so that a fall is the bad direction. */
  inverted: boolean;
  /** Who measured a latency or an error. */
  side: 'client' | 'server' | null;
  /** For a latency, the share of requests that decide it: 0.01 for a 99th percentile. */
  tail: number;
}

/** Limits, constants and clocks, which say nothing of how a service is doing. */
const NO_SIGNAL =
  / (info|created|timestamp|uptime|bucket|limits?|quota|capacity|spec|generation|version|labels) (?!.*(ratio|percent|utili[sz]ation) )| (peak|highwater|high water) |(start|boot|last) (time|seen) | resource requests | max (fds|bytes) |^ scrape | idle /;

/** The first that matches decides. */
const CATEGORIES: [RegExp, Category, inverted?: true][] = [
  [/ (restarts?|oom|oomkilled|unavailable|terminated|evicted|waiting reason) /, 'down'],
  // A "ready" message is one that is waiting in a queue.
  [/ (messages|jobs|tasks|items) ready /, 'saturation'],
  [/^ up $| (up|ready|healthy|replicas available|available replicas) $/, 'down', true],
  [/ (success|successful|availability) (.* )?(rate|ratio|percent|pct) | availability /, 'errors', true],
  // cAdvisor calls page faults memory failures.
  [/ (memory failures|page faults?|pg\w*fault) /, 'other'],
  [/ network .*(errors?|errs|drop|dropped) | retrans/, 'saturation'],
  [/ (errors?|errs|fail|failed|failures?|faults?|5xx|exceptions?|timeouts?|rejected) /, 'errors'],
  [/ (throttl\w+|gc|eventloop|event loop|pressure|iowait|lag|backlog) /, 'saturation'],
  [/ (cpu|cpuutilization) /, 'cpu'],
  [/ (mem|memory) ?(available|free)|(available|free|freeable) memory /, 'memory', true],
  [/ (cache|cached|virtual|mapped|inactive) (.* )?bytes | memory cache /, 'other'],
  [/ (mem|memory|heap|rss|working set) /, 'memory'],
  [/ (disk|diskio|fs|blkio|io|sockets?|fds|threads|goroutines|connections|pool|queue|queued|pending) /, 'saturation'],
  [/ (latency|duration|response time|elapsed|rt|delay) (?!(.* )?count )/, 'latency'],
  [/ (size|bytes) /, 'other'],
  [/ (active|inflight|in flight|in progress|concurrent|current) /, 'other'],
  [/ (requests?|calls|rps|qps|throughput|workload|invocations|handled|(duration|latency) (.* )?count) /, 'traffic'],
  [/ (http|grpc|rpc) (.* )?(seconds|milliseconds) count /, 'traffic'],
  [/ (http|grpc|rpc) (.* )?(seconds|milliseconds) /, 'latency'],
];

const UNITS: [RegExp, Unit, factor?: number][] = [
  [/ (percent|percentage|pct) /, 'percent'],
  [/ (ratio|fraction) /, 'ratio'],
  [/ (milliseconds|millis|ms) /, 'seconds', 1e-3],
  [/ (microseconds|micros|us) /, 'seconds', 1e-6],
  [/ (nanoseconds|nanos|ns) /, 'seconds', 1e-9],
  [/ (seconds|secs) /, 'seconds'],
  [/ (millicores|mcores) /, 'cores', 1e-3],
  [/ nanocores /, 'cores', 1e-9],
  [/ cores /, 'cores'],
  [/ (kibibytes|kilobytes|kib|kb) /, 'bytes', 2 ** 10],
  [/ (mebibytes|megabytes|mib|mb) /, 'bytes', 2 ** 20],
  [/ (gibibytes|gigabytes|gib|gb) /, 'bytes', 2 ** 30],
  [/ bytes /, 'bytes'],
  [/ (per second|rps|qps) /, 'per_second'],
];
const DECLARED_UNITS: Record<string, [Unit, factor?: number]> = {
  s: ['seconds'],
  By: ['bytes'],
  '%': ['percent'],
  bytes_per_second: ['bytes_per_second'],
  count: ['count'],
};

const STATUS_LABEL = /(^|_)(status|code|outcome|result)$/;

const spaced = (name: string): string => ` ${plainWords(name)} `;

function unitOf(words: string, declared: string | undefined, category: Category): [Unit, factor?: number] {
  const known = declared && Object.hasOwn(DECLARED_UNITS, declared) && DECLARED_UNITS[declared];
  if (known) return known;
  const match = (text: string): (typeof UNITS)[number] | undefined => UNITS.find(([pattern]) => pattern.test(text));
  const [, unit = 'none', factor] = (declared ? match(spaced(declared)) : undefined) ?? match(words) ?? [];
  const [, count = '1', period] = / per (\d*) ?(m|min|minute|h|hour) /.exec(words) ?? [];
  if (period) return ['per_second', 1 / (Number(count || 1) * (period.startsWith('m') ? 60 : 3600))];
  const isRate = / (i?rate\w*|total|count) /.test(words);
  if (unit === 'seconds' && category === 'cpu') return ['cores', factor];
  if (unit === 'seconds' && (category === 'traffic' || category === 'errors')) return ['per_second'];
  if (unit === 'bytes' && isRate && category !== 'memory') return ['bytes_per_second', factor];
  return unit === 'none' && isRate && category !== 'down' && !/ (success|error) rate /.test(words)
    ? ['per_second']
    : [unit, factor];
}

function tailOf(quantile: string | undefined): number {
  const share = Number(quantile?.includes('.') ? quantile : `0.${quantile}`);
  return share > 0.5 && share < 1 ? 1 - share : 0.5;
}

function readName(name: string, declaredUnit: string | undefined): Role | null {
  const words = spaced(name);
  if (NO_SIGNAL.test(words)) return null;
  const [, named = 'other', inverted = false] = CATEGORIES.find(([pattern]) => pattern.test(words)) ?? [];
  // `http_server_requests_seconds` is named after requests, and is their latency.
  const category = named === 'traffic' && / (milli)?seconds (?!(.* )?count )/.test(words) ? 'latency' : named;
  const [unit, factor = 1] = unitOf(words, declaredUnit, category);
  const side = / (client|outbound|outgoing|upstream|egress) /.test(words)
    ? 'client'
    : / server /.test(words)
      ? 'server'
      : null;
  const tail = / max /.test(words) ? 0 : tailOf(/ [pq]?(\d{2,3}) /.exec(words)?.[1]);
  return { category, unit, factor, inverted, side, tail };
}

function countsFailures(labels: Labels): boolean {
  for (const key in labels) if (STATUS_LABEL.test(key) && isFailedStatus(labels[key] ?? '')) return true;
  return false;
}

/** The returned function gives null for a series that is not a signal. Names repeat, so its results are cached. */
export function roleReader(): (series: MetricSeries) => Role | null {
  const known = new Map<string, Role | null>();
  return ({ name, unit, labels }) => {
    const key = unit ? `${name}\0${unit}` : name;
    let role = known.get(key);
    if (role === undefined) known.set(key, (role = readName(name, unit)));
    if (!role || labels.mode === 'idle' || labels.state === 'idle') return null;
    const isOfFailures = (role.category === 'traffic' || role.category === 'latency') && countsFailures(labels);
    // How long failures take depends on how they fail, and there are too few of them to tell.
    if (isOfFailures) return role.category === 'traffic' ? { ...role, category: 'errors' } : null;
    if (labels.quantile) return { ...role, tail: tailOf(labels.quantile) };
    return role;
  };
}
