import type { Entity, LocalText, Suspect, Unit } from '@inquest/contracts';

/** Requests go down this list and never up. Everything runs on hosts. */
export const LAYERS = ['probe', 'proxy', 'service', 'pooler', 'cache', 'queue', 'store', 'host'] as const;
export type Layer = (typeof LAYERS)[number];

/** The general mechanisms. The ranking knows which of them explains which, and nothing of any one technology. */
export const CHECKS = [
  'down',
  'limit',
  'contention',
  'amplification',
  'slow_operation',
  'stall',
  'backlog',
  'surge',
  'change',
  'leak',
  'expiry',
  'mismatch',
] as const;
export type Check = (typeof CHECKS)[number];

/** What callers feel. */
export type Complaint = 'slow' | 'failing';

/** All that Inquest knows of one technology. It is plain data. */
export interface Technology {
  id: string;
  /** What people call it. */
  title: string;
  /** The exporters or libraries that give its metrics, for the docs. */
  reportedBy?: string;
  /** It is present wherever one of these metrics is. The name of a job never decides. */
  recognisedBy: string[];
  /** A pattern for the start of its metrics' names. The signals say all that matters of those, so no name is guessed at. */
  metrics: string;
  entity: EntitySpec;
  signals: Record<string, SignalSpec>;
  /** Several may share a code, as other ways to see one mechanism. */
  causes: CauseSpec[];
  settings?: SettingsSpec;
}

/** The `signal` of a series that is one of a technology's settings. */
export const SETTING = 'setting';
/** The `signal` of a series that is the mean latency of one route of a service. */
export const ROUTE = 'route';
/** A value that changes more often than this in one period is a counter or a clock, and not a setting. */
export const MAX_SETTING_CHANGES = 3;

/** The settings that an exporter publishes, each as a metric. Only those that changed are read. */
export interface SettingsSpec {
  /** The start of their metrics' names. */
  prefix: string;
  /** Those that change by themselves. */
  volatile?: string[];
  /** The codes of the causes that a change of a setting, in the bad direction, brings about. */
  harms: { setting: string; bad: 'up' | 'down'; causes: string[] }[];
  /** Limits for which 0 means none. */
  unlimitedAtZero?: string[];
}

/**
 * Whom a technology's series are about. In the layer `service` it is the service that the usual labels name, and each
 * scrape target is one of its replicas. In any other layer each target is an entity, unless `namedBy` says otherwise.
 */
export interface EntitySpec {
  kind: Entity['kind'];
  layer: Layer;
  /** A separate program reports on it. That program's own CPU, memory and restarts say nothing of the entity. */
  exporter?: true;
  /** The first of these labels that a series has is the entity's name, whichever target reported it. */
  namedBy?: string[];
  /** The series are about the workload of the pod in their labels, and `job` and `service` are the reporter's. */
  ofPod?: true;
  /** The labels that hold the address at which its clients reach it. */
  address?: string[];
  /** What clients call this technology in labels such as `db_system` and `vendor`. */
  knownAs?: string[];
}

/**
 * - `requests`: for each second. A store's are its queries or commands;
 * - `errors`: the share of requests that failed;
 * - `latency`: the mean time of a request;
 * - `cpu`, `memory`: what a replica uses;
 * - `state`: anything else. Only this technology's causes read it.
 */
export const SIGNAL_ROLES = ['requests', 'errors', 'latency', 'cpu', 'memory', 'state'] as const;
export type SignalRole = (typeof SIGNAL_ROLES)[number];

export interface SignalSpec {
  /**
   * PromQL, with three placeholders: `$by` for the labels to aggregate by, `$where` for the matchers that go last in
   * each selector, and `$window` for a range. It is read only if the server has one of the metrics that it names.
   */
  query: string;
  /** The id of another signal, by which it is divided. The two must have the same labels. */
  per?: string;
  role: SignalRole;
  unit: Unit;
  /** For a latency that is a quantile and not the mean. It reads every bucket, so it waits for room in the budget. */
  quantile?: number;
  /** The direction that is bad. Up, unless given. */
  bad?: 'down';
  /** What it measures, to start a sentence with in lower case: "connections in use". */
  name: LocalText;
  /** More labels to keep apart, such as a command or a queue. A cause's sentence can use them. */
  by?: string[];
  /** It is about calls to something else, and so testifies to an edge. */
  calls?: CallSpec;
  /** These labels name the services that use this entity, as a store's list of its clients does. */
  clients?: string[];
}

/** In each list, the first label that a series has decides. */
export interface CallSpec {
  /** The name or address of what is called: a host, a workload, a balancer's pool. */
  to: string[];
  port?: string[];
  /** The technology of what is called, as in some `knownAs`. */
  system?: string[];
  /** What is called is a store, also where no label says which. */
  store?: true;
  /** One replica of what is called: a balancer's slot, or its address. */
  slot?: string[];
  /** Who calls, if not the entity itself, as in a mesh. */
  from?: string[];
}

/** All the given tests must pass. "Usual" is the median of the series before the trouble began. */
export interface Condition {
  signal: string;
  /** At or above this value: the absolute floor, under which nobody would care. */
  above?: number;
  /** At or below this value. */
  below?: number;
  /** At least this many times the usual. */
  rose?: number;
  /** At most the usual divided by this. */
  fell?: number;
  /** It has gone up steadily, by at least this amount. */
  climbed?: number;
  /** It has jumped to a new value, as a start time does, or a series with new labels has appeared, as a version's does. */
  changed?: true;
}

export interface CauseSpec {
  /** Stable, and unique across technologies: `postgres.blocked`. */
  code: string;
  check: Check;
  fault: Suspect['fault'];
  /**
   * The first condition gives the cause its time and its chart. The others are read from the same replica, and must
   * hold at the same time. If the first signal has `calls`, the cause is on what is called, unless `onCaller` is set.
   */
  when: [Condition, ...Condition[]];
  onCaller?: true;
  /** None of these may hold at the same time. One whose signal is absent does not hold. */
  unless?: Condition[];
  /** Empty for a cause that hurts no request, and so can only answer an alert that measures it. */
  felt: Complaint[];
  /** The signs often have other reasons. It yields to any firmer cause, and is never named with high confidence. */
  weak?: true;
  /** For `down`: the process is gone, and not merely stuck. Waiting for something else does not explain that. */
  stopped?: true;
  /** An alert whose expression reads one of these metrics measures this cause, perhaps against a lower threshold. */
  alerts?: string[];
  /** Makes a sentence after the entity's name: "is blocked by a long transaction". */
  title: LocalText;
  /**
   * The proof, which follows the title and does not repeat it. It may use `{name}`, `{since}`, a label from `by`, and for each signal in `when`
   * its level `{signal}` and its usual level `{signal.usual}`.
   */
  sentence: LocalText;
  /** What to do. It has the same placeholders. */
  advice: LocalText;
  /** To copy and run. It only reads, and has no placeholders. */
  command?: string;
}
