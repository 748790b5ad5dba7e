import type { Labels } from '@inquest/contracts';
import { faultIn, inNamespace, type Fault, type ClusterView } from '../fault';
import type { Cluster } from '../model/cluster';
import { portsOf } from '../model/resources';
import { hasLabels, nearMiss, showLabels } from '../model/selectors';
import type { Container, Service, Workload } from '../model/state';
import { orNone } from '../words/parts';
import { revisedAt } from './addresses';
import { errorsAbout } from './complaints';
import { portNumber } from './probes';

type Port = Service['ports'][number];

const selects = ({ selector }: Service, labels: Labels): boolean =>
  Object.keys(selector).length > 0 && hasLabels(selector, labels);

export const isRouted = (cluster: Cluster, { name, namespace }: Service): boolean =>
  Boolean(
    cluster.state.routes?.some(({ backends }) =>
      backends.some((one) => one.service === name && one.namespace === namespace),
    ),
  );

function inService(
  view: ClusterView,
  service: Service,
  workload: Workload,
  code: Fault['code'],
  params: Fault['params'],
): Fault {
  return faultIn(
    workload,
    code,
    { service: service.name, ...params },
    {
      kubectl: inNamespace(service, 'edit', `service/${service.name}`),
      since: Math.max(service.changedAt, revisedAt(workload)),
      victims: view.calls.callersOf([service]),
      quotes: errorsAbout(view, service),
      cutsOff: true,
    },
  );
}

/** The workload that a Service is for: its namesake, or the one whose labels are all but what it selects. */
function meantFor(cluster: Cluster, service: Service): Workload | undefined {
  const running = cluster.workloadsIn(service.namespace).filter(({ kind, desired }) => kind !== 'Job' && desired > 0);
  const namesake = running.find(({ name }) => name === service.name);
  if (namesake) return namesake;
  const wanted = Object.entries(service.selector);
  const close = running.filter(({ labels }) => {
    const [wrong, ...more] = wanted.filter(([key, value]) => labels[key] !== value);
    const isSlip = wrong && (nearMiss(wrong[1], [labels[wrong[0]] ?? '']) ?? Object.values(labels).includes(wrong[1]));
    return !more.length && (wanted.length > 1 || isSlip);
  });
  const unserved = close.filter(
    ({ labels }) => !cluster.servicesIn(service.namespace).some((other) => selects(other, labels)),
  );
  const candidates = unserved.length ? unserved : close;
  return candidates.length === 1 ? candidates[0] : undefined;
}

function selectsNothing(view: ClusterView, service: Service): Fault | undefined {
  const { cluster, calls } = view;
  const isNeeded = calls.to(service).length > 0 || isRouted(cluster, service);
  const workload = meantFor(cluster, service);
  const selector = showLabels(service.selector) || '—';
  if (!workload) {
    if (!isNeeded || !Object.keys(service.selector).length) return undefined;
    const quotes = errorsAbout(view, service);
    return {
      code: 'service_without_workload',
      culprit: { kind: 'service', name: service.name, namespace: service.namespace },
      params: { service: service.name, selector },
      kubectl: inNamespace(service, 'get', 'deployments,statefulsets', '--show-labels'),
      victims: calls.callersOf([service]),
      quotes,
      doubt: quotes.length ? undefined : 'lead',
    };
  }
  const labels = cluster.livePodsOf(workload)[0]?.labels ?? workload.labels;
  const shared = Object.entries(labels).filter(([key]) => key in service.selector);
  const right =
    shared.length === Object.keys(service.selector).length && shared.length
      ? Object.fromEntries(shared)
      : workload.labels;
  const fault = {
    ...inService(view, service, workload, 'service_selector', { selector, actual: showLabels(right) }),
    patch: { '/spec/selector': right },
  };
  // Operators keep Services for roles that no pod has just now, such as the replicas of a database that has none.
  const isServed = cluster.servicesIn(service.namespace).some((other) => selects(other, labels));
  if (isNeeded || fault.quotes?.length) return { ...fault, dependsOn: isServed ? [workload] : [] };
  if (workload.name === service.name) return fault;
  return isServed ? undefined : { ...fault, doubt: 'likely' };
}

const listensOn = (container: Container, port: number): boolean =>
  portsOf(container).includes(port) || container.probes.some((each) => each.port === port);

function portFault(view: ClusterView, service: Service, workload: Workload, port: Port): Fault | undefined {
  const { cluster } = view;
  const specs = new Set(cluster.podsBehind(service).map((pod) => cluster.specOf(pod)));
  const containers = [...specs].flatMap((spec) => spec.containers.filter(({ role }) => role !== 'init'));
  const declared = containers.flatMap(({ ports }) => ports);
  const resolves = ({ target }: Port): boolean =>
    containers.some((one) => (typeof target === 'string' ? portNumber(one, target) : listensOn(one, target)));
  const { target, protocol } = port;
  const isCalled = view.calls.to(service).some(({ address }) => address.port === port.port);
  const path = `/spec/ports/${service.ports.indexOf(port)}`;
  if (resolves(port)) {
    const same = declared.filter((each) => each.port === target || each.name === target);
    const [first] = same;
    const hasTwin = service.ports.some((other) => other.port === port.port && other.protocol !== protocol);
    if (!first || hasTwin || same.some((each) => each.protocol === protocol)) return undefined;
    const fault = {
      ...inService(view, service, workload, 'service_protocol', { port: port.port, protocol, actual: first.protocol }),
      patch: { [`${path}/protocol`]: first.protocol },
    };
    // A container port is TCP unless it says otherwise, and UDP servers often do not bother to.
    const isProbed = containers.some(({ probes }) =>
      probes.some((each) => each.port === first.port || each.port === target),
    );
    return isCalled || isProbed || protocol === 'TCP' ? fault : { ...fault, doubt: 'likely' };
  }
  const targeted = service.ports.map((each) => each.target);
  const unserved = declared.filter((each) => !targeted.includes(each.port) && !targeted.includes(each.name ?? ''));
  const ports = [...new Set((unserved.length ? unserved : declared).map((each) => each.port))];
  const fault = {
    ...inService(view, service, workload, 'service_target_port', {
      port: port.port,
      target,
      ports: orNone(ports),
    }),
    patch: ports.length === 1 ? { [`${path}/targetPort`]: ports[0] } : undefined,
  };
  // A spare port, such as one for metrics that are switched off, does no harm.
  const matters = isCalled || !service.ports.some(resolves);
  if (typeof target === 'string') return matters ? fault : undefined;
  // A program may listen on a port that it does not declare, and a headless Service maps no ports.
  if (!matters || !unserved.length || !service.ip) return undefined;
  return fault.quotes?.length ? fault : { ...fault, doubt: 'likely' };
}

/** Why a Service does not lead to the pods that it is for. */
export function serviceFault(view: ClusterView, service: Service): Fault | undefined {
  const { cluster } = view;
  if (service.type === 'ExternalName') return undefined;
  if (!Object.keys(service.selector).length) return service.endpoints === 0 ? selectsNothing(view, service) : undefined;
  const workloads = cluster.workloadsBehind(service);
  const [workload] = workloads;
  if (!workload) return selectsNothing(view, service);
  if (!cluster.podsBehind(service).length) return undefined;
  const [ofPort] = service.ports.flatMap((port) => portFault(view, service, workload, port) ?? []);
  // It selects the pods of another workload, while its namesake has no Service.
  const namesake = cluster
    .workloadsIn(service.namespace)
    .find(({ name, desired }) => name === service.name && desired > 0);
  const isPassedOver =
    namesake && !cluster.servicesIn(service.namespace).some((other) => selects(other, namesake.labels));
  const hasOwn = workloads.every(({ name }) => name !== service.name && cluster.service(service.namespace, name));
  return isPassedOver && !workloads.includes(namesake) && (ofPort || hasOwn) ? selectsNothing(view, service) : ofPort;
}
