import { z } from 'zod';

// A cluster's objects, reduced to what the checks read. Times are milliseconds since the epoch, CPU is in cores, and
// memory and storage are in bytes. Nothing here has room for the value of a variable, a ConfigMap or a Secret.

const text = z.string();
const labels = z.record(text, text);
const amounts = z.record(text, z.number());
const portOrName = z.union([z.number(), text]);

const requirement = z.object({ key: text, operator: text, values: z.array(text) });
/** Every requirement must hold, so an empty selector matches everything. */
const selector = z.array(requirement);

const object = z.object({
  name: text,
  /** Empty for an object that belongs to the whole cluster. */
  namespace: text,
  createdAt: z.number(),
  /** The last write to anything but its status. */
  changedAt: z.number(),
});

const condition = z.object({
  type: text,
  status: text,
  reason: text.optional(),
  message: text.optional(),
  since: z.number().optional(),
});

const address = z.object({
  host: text,
  port: z.number().optional(),
  /** The variable, flag or ConfigMap key that holds it. */
  setting: text,
  configMap: text.optional(),
});

const probe = z.object({
  kind: z.enum(['liveness', 'readiness', 'startup']),
  action: z.enum(['HTTP', 'HTTPS', 'TCP', 'gRPC', 'exec']),
  port: portOrName.optional(),
  path: text.optional(),
  delaySeconds: z.number(),
  periodSeconds: z.number(),
  timeoutSeconds: z.number(),
  failures: z.number(),
});

const container = z.object({
  name: text,
  image: text,
  /** A sidecar is an init container that keeps running. */
  role: z.enum(['main', 'init', 'sidecar']),
  ports: z.array(
    z.object({ port: z.number(), protocol: text, name: text.optional(), hostPort: z.number().optional() }),
  ),
  /** Ports that its variables and flags name with no host, on which it may listen without declaring them. */
  settingPorts: z.array(z.object({ setting: text, port: z.number() })),
  requests: amounts,
  limits: amounts,
  probes: z.array(probe),
  variables: z.array(text),
  addresses: z.array(address),
  /** With `setting`, the variable takes one key. Otherwise the container takes them all, as variables or as files. */
  configMaps: z.array(z.object({ name: text, key: text.optional(), setting: text.optional(), files: z.boolean() })),
  mounts: z.array(text),
  user: z.number().optional(),
});

const podTerm = z.object({
  selector,
  topologyKey: text,
  /** Null stands for any namespace, and an empty list for the pod's own. */
  namespaces: z.array(text).nullable(),
});

const podSpec = z.object({
  containers: z.array(container),
  scheduler: text,
  pullSecrets: z.array(text),
  claims: z.array(text),
  nodeSelector: labels,
  /** A node must match one of these. */
  nodeAffinity: z.array(selector),
  affinity: z.array(podTerm),
  antiAffinity: z.array(podTerm),
  spread: z.array(z.object({ topologyKey: text, maxSkew: z.number() })),
  tolerations: z.array(z.object({ key: text.optional(), value: text.optional(), effect: text.optional() })),
  gates: z.array(text),
  hostNetwork: z.boolean(),
  dnsPolicy: text,
  nameservers: z.array(text),
  hostAliases: z.array(z.object({ ip: text, host: text })),
});

const ending = z.object({
  reason: text,
  exitCode: z.number(),
  message: text.optional(),
  startedAt: z.number().optional(),
  at: z.number(),
});

const containerState = z.object({
  name: text,
  ready: z.boolean(),
  restarts: z.number(),
  runningSince: z.number().optional(),
  waiting: z.object({ reason: text, message: text }).optional(),
  /** How its latest finished run ended. */
  ended: ending.optional(),
});

const reference = z.object({ kind: text, name: text });

const pod = object.extend({
  labels,
  /** The workload, and not the ReplicaSet between them. A pod with no controller is its own owner. */
  owner: reference,
  /** A position in `specs`, which the replicas of a workload share. */
  spec: z.int().min(0),
  node: text.optional(),
  nominatedNode: text.optional(),
  phase: text,
  reason: text.optional(),
  message: text.optional(),
  ready: z.boolean(),
  /** When `ready` last changed. */
  readySince: z.number().optional(),
  /** What the scheduler said when it could not place the pod. */
  unschedulable: text.optional(),
  /** When a pod that is being deleted should be gone. */
  deletedAt: z.number().optional(),
  finalizers: z.array(text).optional(),
  containers: z.array(containerState),
});

const difference = z.object({ field: text, from: text.optional(), to: text.optional() });

const rollout = z.object({
  revision: z.number(),
  at: z.number(),
  /** Against the revision before. A variable has neither `from` nor `to`, unless it holds an address. */
  differences: z.array(difference),
  /** Such as `Argo CD application shop, commit 1a2b3c4`. */
  origin: text.optional(),
});

const workload = object.extend({
  kind: text,
  /** Its pods' labels. */
  labels,
  spec: z.int().min(0),
  desired: z.number(),
  updated: z.number(),
  paused: z.boolean(),
  /** Its controller has acted on its latest spec. */
  observed: z.boolean(),
  conditions: z.array(condition),
  /** The CronJob that made a Job. */
  parent: text.optional(),
  rollout: rollout.optional(),
});

const service = object.extend({
  type: text,
  ip: text.optional(),
  selector: labels,
  ports: z.array(z.object({ port: z.number(), protocol: text, target: portOrName, name: text.optional() })),
  /** Counted only for a Service with no selector, whose endpoints somebody else writes. */
  endpoints: z.number().optional(),
});

const route = object.extend({
  kind: text,
  backends: z.array(z.object({ rule: text, namespace: text, service: text, port: portOrName.optional() })),
  /** Why a Gateway does not serve it. */
  refusal: text.optional(),
});

const policyRule = z.object({
  /** With no peers, or no ports, it allows all. */
  peers: z.array(z.object({ pods: selector.optional(), namespaces: selector.optional(), block: text.optional() })),
  ports: z.array(z.object({ protocol: text, port: portOrName.optional(), endPort: z.number().optional() })),
});

/** A direction that is absent is not restricted. */
const policy = object.extend({
  selector,
  ingress: z.array(policyRule).optional(),
  egress: z.array(policyRule).optional(),
});

const node = object.extend({
  labels,
  cordoned: z.boolean(),
  deleting: z.boolean(),
  taints: z.array(z.object({ key: text, value: text.optional(), effect: text })),
  conditions: z.array(condition),
  allocatable: amounts,
  /** By the pods of every namespace. It is counted only while some pod cannot be scheduled. */
  requested: amounts.optional(),
});

const storage = object.extend({ phase: text, size: z.number(), className: text, modes: z.array(text), mode: text });
const claim = storage.extend({ volume: text.optional(), selector, deleting: z.boolean() });
const volume = storage.extend({
  labels,
  claim: z.object({ namespace: text, name: text }).optional(),
  nodeAffinity: z.array(selector),
});

const event = z.object({
  /** The events of a ReplicaSet are about its Deployment. */
  about: reference.extend({ namespace: text }),
  container: text.optional(),
  reason: text,
  message: text,
  count: z.number(),
  first: z.number(),
  last: z.number(),
});

const log = z.object({
  namespace: text,
  pod: text,
  container: text,
  /** The lines are of a run that has ended. */
  ended: z.boolean(),
  /** Those that tell of trouble, and the last few, oldest first. */
  lines: z.array(z.object({ time: z.number(), text })),
});

/** A kind that is absent was not read, or not whole, so no object of that kind can be called missing. */
const objects = z.object({
  /** When it was read. */
  at: z.number(),
  /** The namespace that was asked about. */
  focus: text.optional(),
  /** The namespaces whose objects were read. Absent if all were. */
  scope: z.array(text).optional(),
  namespaces: z.array(z.object({ name: text, labels })).optional(),
  specs: z.array(podSpec),
  pods: z.array(pod),
  workloads: z.array(workload),
  events: z.array(event),
  logs: z.array(log),
  services: z.array(service).optional(),
  routes: z.array(route).optional(),
  policies: z.array(policy).optional(),
  nodes: z.array(node).optional(),
  claims: z.array(claim).optional(),
  volumes: z.array(volume).optional(),
  storageClasses: z.array(z.object({ name: text, provisioner: text, waitsForPod: z.boolean() })).optional(),
  quotas: z.array(object.extend({ hard: amounts, used: amounts })).optional(),
  serviceAccounts: z.array(object).optional(),
  configMaps: z.array(object.extend({ changedKeys: z.array(text), addresses: z.array(address) })).optional(),
  autoscalers: z
    .array(object.extend({ target: reference, max: z.number(), conditions: z.array(condition) }))
    .optional(),
  /** Those of the scheduler and the controller manager. */
  leases: z.array(z.object({ name: text, renewedAt: z.number() })).optional(),
});

export const clusterState = objects.refine(
  ({ pods, workloads, specs }) => [...pods, ...workloads].every(({ spec }) => spec < specs.length),
  'a pod or workload has a spec that is not in specs',
);

export type ClusterState = z.infer<typeof clusterState>;
type Item<Kind extends keyof ClusterState> = NonNullable<ClusterState[Kind]> extends (infer One)[] ? One : never;

export type Address = z.infer<typeof address>;
export type Amounts = z.infer<typeof amounts>;
export type Autoscaler = Item<'autoscalers'>;
export type Claim = Item<'claims'>;
export type Condition = z.infer<typeof condition>;
export type ConfigMap = Item<'configMaps'>;
export type Container = z.infer<typeof container>;
export type ContainerState = z.infer<typeof containerState>;
export type Difference = z.infer<typeof difference>;
export type Ending = z.infer<typeof ending>;
export type Event = Item<'events'>;
export type Log = Item<'logs'>;
export type Meta = z.infer<typeof object>;
export type Node = Item<'nodes'>;
export type Pod = Item<'pods'>;
export type PodSpec = Item<'specs'>;
export type PodTerm = z.infer<typeof podTerm>;
export type Policy = Item<'policies'>;
export type PolicyRule = z.infer<typeof policyRule>;
export type Probe = z.infer<typeof probe>;
export type Quota = Item<'quotas'>;
export type Rollout = z.infer<typeof rollout>;
export type Route = Item<'routes'>;
export type Selector = z.infer<typeof selector>;
export type Service = Item<'services'>;
export type StorageClass = Item<'storageClasses'>;
export type Volume = Item<'volumes'>;
export type Workload = Item<'workloads'>;
