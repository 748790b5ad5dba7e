import type { Entity, LocalText, Suspect, Unit } from '@inquest/contracts';

/** A layer calls those after it in this list, and never those before. Everything runs on hosts. */
export const LAYERS = ['probe', 'proxy', 'service', 'pooler', 'cache', 'queue', 'store', 'host'] as const;
export type Layer = (typeof LAYERS)[number];

/**
 * The general failure mechanisms. The ranking knows which of them can explain which, and nothing about any one
 * technology.
 */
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

/** The symptom that callers see. */
export type Complaint = 'slow' | 'failing';

/** All that Inquest knows of one technology. It is plain data. */
export interface Technology {
  id: string;
  /** What people call it. */
  title: string;
  /** The exporters or libraries that give its metrics, for the docs. */
  reportedBy?: string;
  /** The technology is present wherever one of these metrics is. A job's name never decides that. */
  recognisedBy: string[];
  /**
   * A pattern for the start of its metrics' names. Those metrics are read only through the signals, and never guessed
   * at by name.
   */
  metrics: string;
  entity: EntitySpec;
  signals: Record<string, SignalSpec>;
  /** Several causes may share a code, when they are different ways to detect one mechanism. */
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
  /** The prefix of their metrics' names. */
  prefix: string;
  /** The settings that change by themselves. */
  volatile?: string[];
  /** For each setting, the direction of change that is harmful, and the codes of the causes that it leads to. */
  harms: { setting: string; bad: 'up' | 'down'; causes: string[] }[];
  /** The settings that are in bytes, though their names do not end in `_bytes`. */
  inBytes?: string[];
  /** Limits for which 0 means none. */
  unlimitedAtZero?: string[];
}

/**
 * Says which entity a technology's series are about. In the layer `service` it is the one that the usual labels name,
 * and each scrape target is one of its replicas. In any other layer each target is an entity, unless `namedBy` says
 * otherwise.
 */
export interface EntitySpec {
  kind: Entity['kind'];
  layer: Layer;
  /**
   * Set this if a separate exporter reports on it. The exporter's own CPU, memory and restarts say nothing about the
   * entity.
   */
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
 * - `requests`: requests per second. For a store, these are its queries or commands;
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
  /**
   * Set this for a latency that is a quantile and not the mean. It reads every bucket, so it runs only if the budget
   * has room.
   */
  quantile?: number;
  /** The direction that is bad. The default is up. */
  bad?: 'down';
  /** What it measures, to start a sentence with in lower case: "connections in use". */
  name: LocalText;
  /** More labels to keep apart, such as a command or a queue. A cause's sentence can use them. */
  by?: string[];
  /** Set this if the signal measures calls to something else. It is then evidence of an edge in the call graph. */
  calls?: CallSpec;
  /** These labels name the services that use this entity, as a store's list of its clients does. */
  clients?: string[];
}

/** In each list, the first label that a series has decides. */
export interface CallSpec {
  /** The name or address of what is called: a host, a workload, a balancer's pool. */
  to: string[];
  port?: string[];
  /**
   * The labels that name the technology of what is called. Their values are matched against each technology's
   * `knownAs`.
   */
  system?: string[];
  /** Set this if what is called is always a store, even when no label says which kind. */
  store?: true;
  /** One replica of what is called: a balancer's slot, or its address. */
  slot?: string[];
  /** The labels that name the caller, when that is not the entity itself, as in a service mesh. */
  from?: string[];
}

/** All the given tests must pass. "Usual" is the median of the series before the incident began. */
export interface Condition {
  signal: string;
  /** The value must be at or above this. Use it as an absolute floor, below which nobody would care. */
  above?: number;
  /** The value must be at or below this. */
  below?: number;
  /** The value must be at least this many times the usual. */
  rose?: number;
  /** The value must be at most the usual divided by this. */
  fell?: number;
  /** The value must have gone up steadily, by at least this amount. */
  climbed?: number;
  /**
   * The value must have jumped, as a start time does, or a series with new labels must have appeared, as for a new
   * version.
   */
  changed?: true;
}

export interface CauseSpec {
  /** A stable code that is unique across technologies, such as `postgres.blocked`. */
  code: string;
  check: Check;
  fault: Suspect['fault'];
  /**
   * The first condition gives the cause its time and its chart. The others are read from the same replica, and must
   * hold at the same time. If the first signal has `calls`, the cause is on what is called, unless `onCaller` is set.
   */
  when: [Condition, ...Condition[]];
  onCaller?: true;
  /**
   * Set this if the first signal is one server's report on another, as a primary's is on its replicas. If one of these
   * labels gives the name or address of a monitored server, the cause is put on that one, with this title.
   */
  onPeer?: { namedBy: string[]; title: LocalText };
  /** None of these may hold at the same time. A condition whose signal is absent does not hold. */
  unless?: Condition[];
  /** The symptoms that callers see. If it is empty, the cause can explain only an alert that measures it directly. */
  felt: Complaint[];
  /**
   * Set this if the same signs often have other causes. It then loses to any stronger cause, and never gets high
   * confidence.
   */
  weak?: true;
  /**
   * For the check `down`, set this if the process is gone and not merely stuck. A slow dependency cannot explain that.
   */
  stopped?: true;
  /** An alert whose expression reads one of these metrics measures this cause, perhaps against a lower threshold. */
  alerts?: string[];
  /** The words that follow the entity's name to make a sentence, such as "is blocked by a long transaction". */
  title: LocalText;
  /**
   * The proof, which follows the title and does not repeat it. It may use `{name}`, `{since}`, a label from `by`, and
   * for each signal in `when` its level `{signal}` and its usual level `{signal.usual}`.
   */
  sentence: LocalText;
  /** What to do. It has the same placeholders. */
  advice: LocalText;
  /** A command for the reader to copy and run. It must be read-only, and have no placeholders. */
  command?: string;
}
