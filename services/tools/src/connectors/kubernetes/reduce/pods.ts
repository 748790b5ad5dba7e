import type * as k8s from 'kubernetes-types/core/v1';
import type {
  Container,
  ContainerState,
  Ending,
  Pod,
  PodSpec,
  PodTerm,
  Probe,
  Selector,
} from '@inquest/analysis/cluster';
import { addressesIn, flagsIn, portsIn } from './addresses';
import { amountsOf, clipped, metaOf, selectorOf, timeOf } from './fields';

const PROBES = ['startup', 'liveness', 'readiness'] as const;

function probesOf(container: k8s.Container): Probe[] {
  return PROBES.flatMap((kind) => {
    const probe = container[`${kind}Probe`];
    if (!probe) return [];
    const { httpGet, tcpSocket, grpc } = probe;
    const http = httpGet?.scheme === 'HTTPS' ? 'HTTPS' : 'HTTP';
    return {
      kind,
      action: httpGet ? http : tcpSocket ? 'TCP' : grpc ? 'gRPC' : 'exec',
      port: (httpGet ?? tcpSocket ?? grpc)?.port,
      // A query may hold a token.
      path: httpGet?.path?.split('?')[0],
      delaySeconds: probe.initialDelaySeconds ?? 0,
      periodSeconds: probe.periodSeconds ?? 10,
      timeoutSeconds: probe.timeoutSeconds ?? 1,
      failures: probe.failureThreshold ?? 3,
    };
  });
}

/** Kubernetes adds this volume to every pod, with a different name in each. */
const isTokenVolume = ({ name }: { name: string }): boolean => name.startsWith('kube-api-access-');

function configMapsOf(
  { env = [], envFrom = [], volumeMounts = [] }: k8s.Container,
  volumes: k8s.Volume[],
): Container['configMaps'] {
  const mounted = volumes.filter(
    (volume) => !isTokenVolume(volume) && volumeMounts.some(({ name }) => name === volume.name),
  );
  const files = mounted.flatMap(({ configMap, projected }) => [
    configMap,
    ...(projected?.sources ?? []).map((source) => source.configMap),
  ]);
  return [
    ...env.flatMap(({ name: setting, valueFrom: { configMapKeyRef: ref } = {} }) =>
      ref?.name ? { name: ref.name, key: ref.key, setting, files: false } : [],
    ),
    ...envFrom.flatMap(({ configMapRef }) => (configMapRef?.name ? { name: configMapRef.name, files: false } : [])),
    ...files.flatMap((source) => (source?.name ? { name: source.name, files: true } : [])),
  ];
}

function containerOf(container: k8s.Container, role: Container['role'], pod: k8s.PodSpec): Container {
  const { name, image = '', env = [], command = [], args = [], ports = [], resources, volumeMounts = [] } = container;
  const settings = [
    ...env.map((one): [string, string] => [one.name, one.value ?? '']),
    ...flagsIn([...command, ...args]),
  ];
  return {
    name,
    image,
    role,
    ports: ports.map(({ containerPort, protocol = 'TCP', name, hostPort }) => ({
      port: containerPort,
      protocol,
      name,
      hostPort,
    })),
    settingPorts: portsIn(settings),
    requests: amountsOf(resources?.requests),
    limits: amountsOf(resources?.limits),
    probes: probesOf(container),
    variables: env.map((variable) => variable.name),
    addresses: addressesIn(settings),
    configMaps: configMapsOf(container, pod.volumes ?? []),
    mounts: volumeMounts.filter((mount) => !isTokenVolume(mount)).map(({ mountPath }) => mountPath),
    user: container.securityContext?.runAsUser ?? pod.securityContext?.runAsUser,
  };
}

export function nodeTermsOf(required?: k8s.NodeSelector): Selector[] {
  return (required?.nodeSelectorTerms ?? []).map(({ matchExpressions = [], matchFields = [] }) =>
    selectorOf({ matchExpressions: [...matchExpressions, ...matchFields] }),
  );
}

function podTermsOf(affinity?: k8s.PodAffinity): PodTerm[] {
  const terms = affinity?.requiredDuringSchedulingIgnoredDuringExecution ?? [];
  // A term with no selector matches no pod.
  return terms
    .filter(({ labelSelector }) => labelSelector)
    .map(({ labelSelector, topologyKey, namespaces = [], namespaceSelector }) => ({
      selector: selectorOf(labelSelector),
      topologyKey,
      namespaces: namespaceSelector ? null : namespaces,
    }));
}

export function specOf(spec: k8s.PodSpec = { containers: [] }): PodSpec {
  const { affinity, initContainers = [], volumes = [], tolerations = [], hostAliases = [] } = spec;
  return {
    containers: [
      ...initContainers.map((one) => containerOf(one, one.restartPolicy === 'Always' ? 'sidecar' : 'init', spec)),
      ...spec.containers.map((one) => containerOf(one, 'main', spec)),
    ],
    scheduler: spec.schedulerName ?? 'default-scheduler',
    pullSecrets: (spec.imagePullSecrets ?? []).flatMap(({ name }) => name ?? []),
    claims: volumes.flatMap(({ persistentVolumeClaim }) => persistentVolumeClaim?.claimName ?? []),
    nodeSelector: spec.nodeSelector ?? {},
    nodeAffinity: nodeTermsOf(affinity?.nodeAffinity?.requiredDuringSchedulingIgnoredDuringExecution),
    affinity: podTermsOf(affinity?.podAffinity),
    antiAffinity: podTermsOf(affinity?.podAntiAffinity),
    spread: (spec.topologySpreadConstraints ?? [])
      .filter(({ whenUnsatisfiable }) => whenUnsatisfiable === 'DoNotSchedule')
      .map(({ topologyKey, maxSkew }) => ({ topologyKey, maxSkew })),
    tolerations: tolerations.map(({ key, operator, value = '', effect }) => ({
      key: key || undefined,
      value: operator === 'Exists' ? undefined : value,
      effect: effect || undefined,
    })),
    gates: (spec.schedulingGates ?? []).map(({ name }) => name),
    hostNetwork: spec.hostNetwork ?? false,
    dnsPolicy: spec.dnsPolicy ?? 'ClusterFirst',
    nameservers: spec.dnsConfig?.nameservers ?? [],
    hostAliases: hostAliases.flatMap(({ ip = '', hostnames = [] }) => hostnames.map((host) => ({ ip, host }))),
  };
}

/** Keeps each distinct pod spec once. */
export class Specs {
  readonly all: PodSpec[] = [];
  private readonly positions = new Map<string, number>();

  positionOf(raw?: k8s.PodSpec): number {
    const spec = specOf(raw);
    const key = JSON.stringify(spec);
    const position = this.positions.get(key) ?? this.all.push(spec) - 1;
    this.positions.set(key, position);
    return position;
  }
}

function endingOf(ended?: k8s.ContainerStateTerminated): Ending | undefined {
  if (!ended) return undefined;
  const { reason = 'Error', exitCode, message, startedAt, finishedAt } = ended;
  const at = timeOf(finishedAt) ?? timeOf(startedAt) ?? 0;
  return { reason, exitCode, message: message && clipped(message), startedAt: timeOf(startedAt), at };
}

function stateOf({ name, ready, restartCount, state, lastState }: k8s.ContainerStatus): ContainerState {
  const { waiting, running, terminated } = state ?? {};
  return {
    name,
    ready,
    restarts: restartCount,
    runningSince: timeOf(running?.startedAt),
    waiting: waiting && { reason: waiting.reason ?? '', message: clipped(waiting.message ?? '') },
    ended: endingOf(terminated ?? lastState?.terminated),
  };
}

function ownerOf({ metadata = {}, spec }: k8s.Pod): Pod['owner'] {
  const { name = '', labels = {}, ownerReferences = [] } = metadata;
  const owner = ownerReferences.find(({ controller }) => controller) ?? ownerReferences[0];
  if (!owner) return { kind: 'Pod', name };
  // A static pod is named after its node.
  if (owner.kind === 'Node') return { kind: 'Pod', name: name.replace(`-${spec?.nodeName}`, '') };
  const hash = labels['pod-template-hash'] ?? labels['rollouts-pod-template-hash'];
  if (owner.kind !== 'ReplicaSet' || !owner.name.endsWith(`-${hash}`)) return { kind: owner.kind, name: owner.name };
  return {
    kind: labels['pod-template-hash'] ? 'Deployment' : 'Rollout',
    name: owner.name.slice(0, -`-${hash}`.length),
  };
}

export function podOf(pod: k8s.Pod, specs: Specs): Pod {
  const { metadata = {}, spec, status = {} } = pod;
  const { conditions = [], initContainerStatuses = [], containerStatuses = [] } = status;
  const ready = conditions.find(({ type }) => type === 'Ready');
  const unplaced = conditions.find(({ type, reason }) => type === 'PodScheduled' && reason === 'Unschedulable');
  return {
    ...metaOf(pod),
    labels: metadata.labels ?? {},
    owner: ownerOf(pod),
    spec: specs.positionOf(spec),
    node: spec?.nodeName,
    nominatedNode: status.nominatedNodeName,
    phase: status.phase ?? 'Pending',
    reason: status.reason,
    message: status.message && clipped(status.message),
    ready: ready?.status === 'True',
    readySince: timeOf(ready?.lastTransitionTime),
    unschedulable: unplaced && clipped(unplaced.message ?? 'Unschedulable'),
    deletedAt: timeOf(metadata.deletionTimestamp),
    finalizers: metadata.finalizers,
    containers: [...initContainerStatuses, ...containerStatuses].map(stateOf),
  };
}
