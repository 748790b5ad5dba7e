import type { Labels } from '@inquest/contracts';

/**
 * The label names that Prometheus set-ups, OpenTelemetry and service meshes use for each meaning. The first one present
 * wins.
 */
export const LABEL_NAMES = {
  // Prometheus 3 and VictoriaMetrics can keep OpenTelemetry's dots.
  cluster: [
    'cluster',
    'k8s_cluster_name',
    'k8s.cluster.name',
    'kubernetes_cluster',
    'kube_cluster',
    'k8s_cluster',
    'kube_cluster_name',
  ],
  // Without `honor_labels`, Prometheus renames an exporter's labels about another pod to `exported_*`.
  namespace: [
    'exported_namespace',
    'namespace',
    'k8s_namespace_name',
    'k8s.namespace.name',
    'kubernetes_namespace',
    'kube_namespace',
    'service_namespace',
    'service.namespace',
  ],
  service: [
    'exported_service',
    'service',
    'service_name',
    'service.name',
    'app',
    'app_kubernetes_io_name',
    'application',
    'k8s_deployment_name',
    'k8s.deployment.name',
  ],
  pod: ['exported_pod', 'pod', 'k8s_pod_name', 'k8s.pod.name', 'kubernetes_pod_name', 'pod_name'],
  node: ['exported_node', 'node', 'k8s_node_name', 'k8s.node.name', 'kubernetes_node'],
  client: ['client', 'source_workload', 'client_service', 'caller'],
  server: ['server', 'destination_workload', 'dst_deployment', 'peer_service', 'peer.service', 'callee'],
};
/** These name the other end of a call only in a client's metrics. In a server's metrics they hold its own address. */
const ADDRESS_LABELS = [
  'server_address',
  'server.address',
  'net_peer_name',
  'net.peer.name',
  'client_name',
  'dependency',
  'upstream',
  'backend',
  'peer',
  'target_service',
  'destination',
  'target',
  'host',
];
const CLIENT_METRIC = /(^|[_.])(client|outbound|outgoing|upstream|downstream|dependency|egress)[_.]/;
const PUSHED_JOB = /^([^/]+)\/([^/]+)$/;
/** What Istio writes for a peer outside the mesh. */
const NO_PEER = 'unknown';

export type Meaning = keyof typeof LABEL_NAMES;
export type LabelOverrides = Partial<Record<Meaning, string>>;
const MEANINGS = Object.keys(LABEL_NAMES) as Meaning[];

export const ROUTE_LABELS = [
  'http_route',
  'http.route',
  'route',
  'handler',
  'uri',
  'path',
  'grpc_method',
  'rpc_method',
  'resource',
  'view',
  'url_rule',
];
/**
 * Matches the metric for the total time of the requests that a service answers. It captures the name of the histogram.
 */
export const ROUTE_TIMER =
  /^(?!.*client)((?:\w+_)?(?:http|g?rpc)_(?=\w*(?:duration|latency|requests|handling))\w*seconds(?:_by_view_method)?)_sum$/;
/** Matches routes that only machines call, such as health checks. */
export const HOUSEKEEPING_ROUTE =
  /(^|[^a-z])(health(z|check)?|ready|readyz|readiness|live[z]?|liveness|metrics|ping|actuator)($|[^a-z])/i;

/** A metric's or a label's name as it is written where only letters, digits, colons and underscores are allowed. */
export const classicName = (name: string): string => name.replace(/[^\w:]/g, '_');

export const withClassicNames = (labels: Labels): Labels =>
  Object.fromEntries(Object.entries(labels).map(([label, value]) => [classicName(label), value]));

/** What the labels of one source mean. */
export class Conventions {
  private readonly names: Record<Meaning, string[]>;
  /** The labels in `names` that the source has. Every query asks for them. */
  private readonly inUse: Record<Meaning, string[]>;

  /** The source's labels that have dots, by their classic names. */
  private readonly dotted: Map<string, string>;

  /** `known` is every label name that the source has. */
  constructor(
    overrides: LabelOverrides,
    private readonly known: ReadonlySet<string>,
  ) {
    this.dotted = new Map(
      [...known].flatMap((label) => (classicName(label) === label ? [] : [[classicName(label), label]])),
    );
    // An override comes first but does not replace the usual names, because stock exporters still use those.
    const entries = MEANINGS.map((meaning) => [meaning, [overrides[meaning] ?? [], LABEL_NAMES[meaning]].flat()]);
    this.names = Object.fromEntries(entries) as Record<Meaning, string[]>;
    const used = MEANINGS.map((meaning) => [meaning, this.present(this.names[meaning])]);
    this.inUse = Object.fromEntries(used) as Record<Meaning, string[]>;
  }

  present(labels: string[]): string[] {
    return [...new Set(labels)].filter((label) => this.known.has(label));
  }

  /** Keeps the labels that the source has, whether it spells them with underscores or with dots. */
  spellingsOf(labels: string[]): string[] {
    return this.present(labels.flatMap((label) => [label, this.dotted.get(label) ?? label]));
  }

  namesOf(...meanings: Meaning[]): string[] {
    return ([] as string[]).concat(...meanings.map((meaning) => this.inUse[meaning]));
  }

  /** Lists the source's labels that together identify the service of a series. */
  placeLabels(): string[] {
    return [...this.namesOf('cluster', 'namespace', 'service'), ...this.present(['job'])];
  }

  /** The label that has this meaning among the given ones. */
  labelFor(meaning: Meaning, labels: Labels): string | undefined {
    return this.names[meaning].find((label) => labels[label]);
  }

  valueOf(meaning: Meaning, labels: Labels): string | undefined {
    const label = this.labelFor(meaning, labels);
    return label && labels[label];
  }

  peerLabelsOf(metric: string): string[] {
    return [...this.namesOf('client', 'server'), ...(CLIENT_METRIC.test(metric) ? this.present(ADDRESS_LABELS) : [])];
  }

  /** Renames labels to the names that the engine uses. Labels with no special meaning stay as they are. */
  translate(raw: Labels, metric = ''): Labels {
    const { __name__: _name, ...labels } = raw;
    for (const meaning of MEANINGS) {
      const value = this.valueOf(meaning, raw);
      for (const label of this.names[meaning]) if (label in labels) Reflect.deleteProperty(labels, label);
      if (value && !(value === NO_PEER && (meaning === 'client' || meaning === 'server'))) labels[meaning] = value;
    }
    // Prometheus gives a service that pushes OTLP the job `namespace/name`, and by default no other label for either.
    const [, namespace, service] = (!labels.service && !labels.pod && PUSHED_JOB.exec(labels.job ?? '')) || [];
    if (namespace && service) Object.assign(labels, { service, namespace: labels.namespace ?? namespace });
    const address = !labels.server && CLIENT_METRIC.test(metric) && ADDRESS_LABELS.find((label) => labels[label]);
    if (!address) return labels;
    const { [address]: server, ...rest } = labels;
    return server ? { ...rest, server, ...(!rest.client && rest.service && { client: rest.service }) } : labels;
  }
}

/** The value of the first of these labels that is set. */
export function firstLabel(labels: Partial<Labels>, names: readonly string[]): string | undefined {
  for (const name of names) if (labels[name]) return labels[name];
  return undefined;
}

/** The value that has this meaning among some labels, under any of its usual names. */
export const labelValue = (meaning: Meaning, labels: Labels): string | undefined =>
  firstLabel(labels, LABEL_NAMES[meaning]);
