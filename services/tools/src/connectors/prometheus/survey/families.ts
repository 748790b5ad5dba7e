import { classicName } from '@inquest/catalogue';

/** The series that together make one metric. */
export interface Family {
  /** Without `_bucket`, `_sum` or `_count`. */
  name: string;
  /** A `timer` has only a sum and a count. A `native` histogram is one series. */
  kind: 'histogram' | 'summary' | 'timer' | 'native' | 'counter' | 'gauge';
  /** Taken for a counter on its name alone. */
  guessed: boolean;
  /** Lower is read first. */
  rank: number;
}

/** No budget reaches further down the list, and the census of more would itself be a burden. */
export const MAX_FAMILIES = 400;

/** Limits, constants and clocks, and the monitoring system's account of itself. */
const NO_SIGNAL =
  /_(info|created|labels|annotations|timestamp(_seconds)?|(start|boot)_time(_seconds)?|uptime(_seconds)?|max_fds|version)$|_(peak|max|limit|config|settings?)(_|$)(?!seconds_(sum|count))|^(ALERTS|scrape_|promhttp_|container_spec_|machine_)/;
const MONITORING = /^(prometheus|alertmanager|grafana|thanos|cortex|loki|tempo|vm|vmagent|otelcol|net_conntrack)_/;
/** Exporters and runtimes that offer dozens or hundreds of metrics, of which a few tell how things are. */
const STOCK =
  /^(node|container|kube|kubelet|kubeproxy|apiserver|apiextensions|aggregator|authentication|etcd|scheduler|workqueue|rest_client|storage_operation|controller_runtime|go|jvm|nodejs|python|dotnet|envoy|windows)_/;
/** With fewer metrics than this under such a prefix, somebody has already chosen, or the prefix is a coincidence. */
const STOCK_SIZE = 12;
const VITAL = new Set([
  'container_cpu_usage_seconds_total',
  'container_memory_working_set_bytes',
  'go_goroutines',
  'jvm_memory_used_bytes',
]);
const REQUESTS = /(^|[_.])(http|grpc|rpc|requests?|calls|spanmetrics|responses?)([_.]|$)/;
const SIZES = /(^|[_.])(size|bytes)([_.]|$)/;
const TELLING = /error|fail|timeout|latency|duration|success|availab|queue|lag|pool|pending|cpu|mem|connection/i;

function rankOf(name: string, kind: Family['kind']): number {
  // A recorded series repeats metrics that are read anyway, unless they are all that a store keeps.
  if (name.includes(':')) return 5;
  if (REQUESTS.test(name) && !SIZES.test(name) && !STOCK.test(name))
    return kind === 'gauge' ? 2 : name.includes('client') ? 0.5 : 0;
  if (VITAL.has(name)) return 1;
  return TELLING.test(name) ? 3 : 4;
}

function kindOf(name: string, names: ReadonlySet<string>, declared: string | undefined): Family['kind'] {
  if (names.has(`${name}_sum`) && names.has(`${name}_count`) && declared !== 'gauge') {
    return names.has(`${name}_bucket`) ? 'histogram' : names.has(name) ? 'summary' : 'timer';
  }
  if (declared === 'histogram') return 'native';
  if (declared === 'counter' || declared === 'gauge') return declared;
  return /_(total|count|sum)$/.test(name) ? 'counter' : 'gauge';
}

/** The families worth reading, the most telling first. `own` keeps what is stock, for a look at one service. */
export function familiesOf(all: string[], types: ReadonlyMap<string, string>, own = false): Family[] {
  const names = new Set(all);
  const sizes = new Map<string | undefined, number>();
  for (const name of all) sizes.set(STOCK.exec(name)?.[1], (sizes.get(STOCK.exec(name)?.[1]) ?? 0) + 1);
  const isBulk = (name: string): boolean => {
    const prefix = STOCK.exec(name)?.[1];
    return prefix === 'kube' || (prefix !== undefined && (sizes.get(prefix) ?? 0) > STOCK_SIZE);
  };
  const bases = all.map((name) => {
    const base = name.replace(/_(bucket|sum|count)$/, '');
    return names.has(`${base}_sum`) && names.has(`${base}_count`) && types.get(name) !== 'gauge' ? base : name;
  });
  return [...new Set(bases)]
    .filter((name) => !NO_SIGNAL.test(classicName(name)) && !name.endsWith('_bucket'))
    .filter((name) => VITAL.has(name) || !(isBulk(name) || (!own && MONITORING.test(name))))
    .map((name) => {
      // OpenMetrics declares a counter without its suffix.
      const declared =
        types.get(name) ?? (types.get(name.replace(/_total$/, '')) === 'counter' ? 'counter' : undefined);
      const kind = kindOf(name, names, declared);
      const guessed = kind !== 'gauge' && kind !== 'histogram' && (declared ?? 'unknown') === 'unknown';
      return { name, kind, guessed, rank: rankOf(classicName(name), kind) };
    })
    .sort((a, b) => a.rank - b.rank || (a.name < b.name ? -1 : 1));
}

/** The metric that has one series for each of the family's label sets. */
export const leadOf = ({ name, kind }: Family): string =>
  kind === 'histogram' || kind === 'summary' || kind === 'timer' ? `${name}_count` : name;
