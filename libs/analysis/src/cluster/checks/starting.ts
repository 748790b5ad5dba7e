import { MINUTE } from '../../window';
import { describePod, faultIn, inNamespace, said, type Fault } from '../fault';
import type { Cluster } from '../model/cluster';
import { showAmount } from '../model/resources';
import { nearMiss } from '../model/selectors';
import type { Container, Event, Pod, Workload } from '../model/state';
import type { FaultCode } from '../words/faults';
import { faultOnNode } from './nodes';
import { quotaAgainst } from './quotas';

const PULL_FAILURES = ['ErrImagePull', 'ImagePullBackOff', 'InvalidImageName', 'ErrImageNeverPull'];
const CREATE_FAILURES = ['CreateContainerConfigError', 'CreateContainerError', 'RunContainerError'];
/** Mounts and sandboxes often fail once or twice while a pod starts, as when a disk moves between nodes. */
const RETRYING = 2 * MINUTE;
/** A Secret or ConfigMap that is applied with its pod, or made by an operator, is there within this time. */
const SETTLING = 20_000;
/** Longer than the pull of a large image. */
const STARTING = 10 * MINUTE;

/** What containerd, CRI-O and Docker say of a failed pull. The first that fits decides. */
const PULL_ERRORS: [RegExp, FaultCode][] = [
  [/InvalidImageName|invalid reference format/, 'image_name_invalid'],
  [/ErrImageNeverPull/, 'image_never_pulled'],
  [/no such host|server misbehaving|lookup \S+( on \S+)?: /, 'registry_dns'],
  [/toomanyrequests|429 Too Many|rate limit/i, 'registry_rate_limit'],
  [/x509|tls: |HTTP response to HTTPS/, 'registry_tls'],
  [/no match for platform|no matching manifest/, 'image_platform'],
  [/no space left/, 'image_no_space'],
  [/repository does not exist or may require/, 'image_missing_or_private'],
  [/unauthorized|authoriz|denied|forbidden|no basic auth|authentication required/i, 'image_unauthorized'],
  [/not found|NotFound|manifest unknown|name unknown/, 'image_not_found'],
  [/timeout|refused|no route to host|unreachable|deadline exceeded|connection reset|: 50\d /, 'registry_unreachable'],
];

function registryOf(image: string): string {
  const [first = '', ...rest] = image.split('/');
  return rest.length && /[.:]|^localhost$/.test(first) ? first : 'docker.io';
}

function notPulled(cluster: Cluster, workload: Workload, pod: Pod, container: Container, waiting: string): Fault {
  const { image, name } = container;
  // While the kubelet backs off, older versions keep the error only in the event.
  const events = cluster.eventsOf('Pod', pod, 'Failed').filter(({ message }) => message.includes(`"${image}"`));
  const messages = [waiting, ...events.map(({ message }) => message)];
  const codeOf = (message: string): FaultCode | undefined =>
    PULL_ERRORS.find(([pattern]) => pattern.test(message.replaceAll(image, '')))?.[1];
  const message = messages.find(codeOf) ?? waiting;
  const registry = registryOf(image);
  const { pullSecrets } = cluster.specOf(pod);
  let code = codeOf(message) ?? 'image_not_pulled';
  if (code === 'image_unauthorized' && !pullSecrets.length) code = 'pull_secret_missing';
  // A registry has bad moments, and the next try often works.
  const mayPass = ['registry_unreachable', 'image_not_pulled'].includes(code) && cluster.now - pod.createdAt < MINUTE;
  return faultIn(
    workload,
    code,
    { container: name, image, registry, pullSecrets, node: pod.node ?? '' },
    {
      quotes: said(`pod/${pod.name}`, message),
      shared: code.startsWith('registry_') ? { kind: 'endpoint', name: registry, namespace: '' } : undefined,
      doubt: mayPass ? 'lead' : undefined,
    },
  );
}

/** Inquest never reads Secrets, so the kubelet's message is all that is known about them. */
function missingReference(cluster: Cluster, workload: Workload, message: string): Fault | undefined {
  const { namespace } = workload;
  const [, key, keyKind = '', holder = ''] =
    /couldn't find key (\S+) in (Secret|ConfigMap) \S+?\/(\S+)/.exec(message) ?? [];
  if (key) {
    const kubectl = inNamespace(workload, 'describe', `${keyKind.toLowerCase()}/${holder}`);
    const shared = { kind: 'config', name: holder, namespace } as const;
    return faultIn(workload, 'key_missing', { key, kind: keyKind, name: holder }, { kubectl, shared });
  }
  const [, resource, name = ''] = /\b(secret|configmap)s? "([^"]+)" not found/.exec(message) ?? [];
  if (!resource) return undefined;
  const kind = resource === 'secret' ? 'Secret' : 'ConfigMap';
  const needs = { [`${resource}s`]: 1, [`count/${resource}s`]: 1 };
  const quota = quotaAgainst(cluster, namespace, `${kind} ${name}`, needs);
  if (quota) return { ...quota, victims: [workload] };
  const others =
    resource === 'secret' ? [] : (cluster.state.configMaps ?? []).filter((one) => one.namespace === namespace);
  const meant = nearMiss(
    name,
    others.map((other) => other.name),
  );
  if (meant) return faultIn(workload, 'config_map_misnamed', { name, meant });
  return faultIn(
    workload,
    resource === 'secret' ? 'secret_missing' : 'config_map_missing',
    { name },
    { kubectl: inNamespace(workload, 'get', `${resource}s`), shared: { kind: 'config', name, namespace } },
  );
}

/** The limit is too low for the runtime to set the container up. */
function killedAtStart(cluster: Cluster, workload: Workload, pod: Pod): Fault {
  const limitOf = ({ limits }: Container): number => limits.memory ?? Infinity;
  const [smallest] = cluster.specOf(pod).containers.toSorted((a, b) => limitOf(a) - limitOf(b));
  const limit = showAmount('memory', smallest?.limits.memory ?? 0);
  return faultIn(workload, 'oom_at_start', { container: smallest?.name ?? '', limit });
}

/** From what the kubelet or the runtime said when it could not make or start a container. */
export function notRun(cluster: Cluster, workload: Workload, pod: Pod, container: string, why: string): Fault {
  const program = /exec: \\?"([^"\\]+)\\?": (?:executable file not found|stat .*no such file)/.exec(why)?.[1];
  const fault =
    missingReference(cluster, workload, why) ??
    (/OOM-killed|memory limit too low/.test(why) ? killedAtStart(cluster, workload, pod) : undefined) ??
    (program ? faultIn(workload, 'command_not_found', { container, program }) : undefined) ??
    faultIn(workload, why.includes('runAsNonRoot') ? 'runs_as_root' : 'container_refused', { container, why });
  return { ...fault, quotes: said(`pod/${pod.name}`, why) };
}

function byEvent(cluster: Cluster, workload: Workload, pod: Pod, { reason, message, first }: Event): Fault | undefined {
  const waited = cluster.now - first;
  if (/OOM-killed|memory limit too low/.test(message)) return killedAtStart(cluster, workload, pod);
  const missing = missingReference(cluster, workload, message);
  if (missing) return waited < SETTLING ? undefined : missing;
  if (waited < RETRYING) return undefined;
  const kubectl = describePod(pod);
  if (reason !== 'FailedCreatePodSandBox' && reason !== 'NetworkNotReady')
    return faultIn(
      workload,
      message.includes('Multi-Attach') ? 'volume_in_use' : 'mount_failed',
      { why: message },
      { kubectl },
    );
  const code = /network|cni/i.test(message) ? 'node_network' : /\.sock\b/.test(message) ? 'runtime_down' : undefined;
  if (!code) return faultIn(workload, 'sandbox_failed', { why: message }, { kubectl });
  return { ...faultOnNode(pod.node ?? '', code, message.split(': ').at(-1) ?? ''), victims: [workload] };
}

/** Why a pod that has a node has a container that does not start. */
export function notStarting(cluster: Cluster, workload: Workload, pod: Pod): Fault | undefined {
  const age = cluster.now - pod.createdAt;
  for (const container of cluster.specOf(pod).containers) {
    const { reason = '', message = '' } = pod.containers.find(({ name }) => name === container.name)?.waiting ?? {};
    if (PULL_FAILURES.includes(reason)) return notPulled(cluster, workload, pod, container, `${reason}: ${message}`);
    if (CREATE_FAILURES.includes(reason) && age >= SETTLING)
      return notRun(cluster, workload, pod, container.name, message);
  }
  if (pod.phase !== 'Pending' || pod.containers.some(({ runningSince, ended }) => runningSince ?? ended))
    return undefined;
  const reasons = ['FailedAttachVolume', 'FailedMount', 'FailedCreatePodSandBox', 'NetworkNotReady'];
  const [pulling] = cluster.eventsOf('Pod', pod, 'Pulling');
  // The kubelet's summary of a wait that timed out names no cause, so any other event goes before it.
  const isSummary = ({ message }: Event): number => Number(message.startsWith('Unable to attach or mount'));
  const events = cluster
    .eventsOf('Pod', pod, ...reasons)
    .filter(({ last }) => last > (pulling?.last ?? 0))
    .sort((a, b) => isSummary(a) - isSummary(b));
  for (const event of events) {
    const fault = byEvent(cluster, workload, pod, event);
    if (fault) return { ...fault, quotes: said(`pod/${pod.name}`, event.message) };
  }
  if (age < STARTING) return undefined;
  return faultIn(workload, 'not_started', { node: pod.node ?? '' }, { kubectl: describePod(pod), doubt: 'lead' });
}
