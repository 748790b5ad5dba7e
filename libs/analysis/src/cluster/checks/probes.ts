import { MINUTE } from '../../window';
import { faultIn, said, type Fault } from '../fault';
import type { Cluster } from '../model/cluster';
import { portsOf } from '../model/resources';
import type { Container, ContainerState, Event, Pod, Probe, Workload } from '../model/state';

/** A probe that keeps failing. */
export interface FailingProbe {
  probe: Probe;
  event: Event;
}

/** After a burst, the kubelet reports the same event only once in 5 minutes, and a back-off lasts as long. */
const STILL_FAILING = 11 * MINUTE;
/** Until then, a port that refuses connections may only be slow to open. */
const PORT_OPENS = 3 * MINUTE;

const HANDLERS = { HTTP: 'httpGet', HTTPS: 'httpGet', TCP: 'tcpSocket', gRPC: 'grpc', exec: 'exec' };
const NO_ANSWER = /refused|failed to connect|no route|i\/o timeout/i;
const WRONG_PROTOCOL =
  /malformed HTTP|HTTP response to HTTPS|not look like a TLS|does not implement the grpc health|frame too large|server preface/i;

export const showProbe = ({ action, port, path }: Probe): string =>
  action === 'exec' ? action : `${action} :${port}${path ?? ''}`;

export function portNumber({ ports }: Container, port: number | string | undefined): number | undefined {
  return typeof port === 'string' ? ports.find(({ name }) => name === port)?.port : port;
}

/** Those that restart the container come first. */
export function failingProbes(cluster: Cluster, pod: Pod, container: Container): FailingProbe[] {
  const events = cluster.eventsOf('Pod', pod, 'Unhealthy').filter(({ last }) => cluster.now - last < STILL_FAILING);
  return (['startup', 'liveness', 'readiness'] as const).flatMap((kind) => {
    const probe = container.probes.find((each) => each.kind === kind);
    const own = events.filter(
      ({ message, container: name = container.name }) =>
        name === container.name && message.toLowerCase().startsWith(`${kind} probe`),
    );
    const [event] = own;
    const count = own.reduce((sum, each) => sum + each.count, 0);
    return probe && event ? [{ probe, event: { ...event, count } }] : [];
  });
}

/** Declared ports are only a hint, so a port is wrong only if nothing shows that the program listens on it. */
function portInstead(cluster: Cluster, workload: Workload, pod: Pod, container: Container, probe: Probe): number[] {
  const spec = cluster.specOf(pod);
  const port = portNumber(container, probe.port);
  const declared = container.ports.map((each) => each.port);
  const known = spec.containers.flatMap(portsOf);
  if (port === undefined) return declared;
  const passesElsewhere = cluster
    .livePodsOf(workload)
    .some(
      (other) =>
        other.ready &&
        other.containers.every(({ restarts }) => !restarts) &&
        other !== pod &&
        other.createdAt < pod.createdAt &&
        cluster.specOf(other).containers.some(({ probes }) => probes.some((each) => each.port === probe.port)),
    );
  if (known.includes(port) || passesElsewhere) return [];
  const probed = container.probes
    .flatMap((each) => portNumber(container, each.port) ?? [])
    .filter((each) => each !== port);
  return declared.length ? declared : probed;
}

/** Finds a probe that cannot succeed, however healthy the program is. */
export function impossibleProbe(
  cluster: Cluster,
  workload: Workload,
  pod: Pod,
  container: Container,
  state: ContainerState,
  { probe, event }: FailingProbe,
): Fault | undefined {
  if (event.count < Math.min(3, probe.failures + 1)) return undefined;
  const params = {
    container: container.name,
    probe: probe.kind,
    field: `${probe.kind}Probe`,
    target: showProbe(probe),
  };
  const quotes = said(`pod/${pod.name}`, event.message);
  const found = (code: Fault['code'], more = {}): Fault => faultIn(workload, code, { ...params, ...more }, { quotes });
  const { message } = event;
  if (WRONG_PROTOCOL.test(message)) return found('probe_protocol', { action: probe.action });
  if (/executable file not found|no such file or directory|: not found/.test(message) && probe.action === 'exec')
    return /exec failed|not found/.test(message) ? found('probe_command') : undefined;
  const status = /statuscode: (40[0-5])/.exec(message)?.[1];
  const hasWaited = cluster.now - pod.createdAt > MINUTE || state.restarts > 0;
  if (status) return hasWaited ? found('probe_path', { status, path: probe.path ?? '/' }) : undefined;

  const isUnnamed = typeof probe.port === 'string' && portNumber(container, probe.port) === undefined;
  const ports = isUnnamed || NO_ANSWER.test(message) ? portInstead(cluster, workload, pod, container, probe) : [];
  if (!ports.length) return undefined;
  const ranFor = cluster.now - (state.runningSince ?? cluster.now);
  const othersDiffer = container.probes.some((other) => other.port !== undefined && other.port !== probe.port);
  const isSure = isUnnamed || state.restarts > 0 || ranFor > (othersDiffer ? MINUTE / 2 : PORT_OPENS);
  if (!isSure) return undefined;
  const fault = found('probe_port', { port: probe.port ?? '', ports });
  const index = cluster
    .specOf(workload)
    .containers.filter(({ role }) => role === 'main')
    .findIndex(({ name }) => name === container.name);
  const path = `/spec/template/spec/containers/${index}/${params.field}/${HANDLERS[probe.action]}/port`;
  return index >= 0 && ports.length === 1 && workload.rollout ? { ...fault, patch: { [path]: ports[0] } } : fault;
}

/** A sound probe that restarts the container: before it has come up, or when it stops answering. */
export function killedByProbe(
  workload: Workload,
  pod: Pod,
  container: Container,
  failing: FailingProbe,
  life: number,
): Fault {
  const { probe, event } = failing;
  const allowed = probe.delaySeconds + probe.periodSeconds * probe.failures;
  // A container that ignores SIGTERM lives for its grace period too, which is 30 s by default.
  const neverPassed = life <= (allowed + probe.periodSeconds + 35) * 1000;
  const params = {
    container: container.name,
    probe: probe.kind,
    field: `${probe.kind}Probe`,
    target: showProbe(probe),
  };
  const isEarly = neverPassed && !/statuscode/.test(event.message);
  return faultIn(
    workload,
    isEarly ? 'probe_too_early' : 'probe_kills',
    { ...params, allowed, delay: probe.delaySeconds, timeout: probe.timeoutSeconds },
    { quotes: said(`pod/${pod.name}`, event.message) },
  );
}
