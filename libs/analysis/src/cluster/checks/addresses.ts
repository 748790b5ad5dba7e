import { faultIn, inNamespace, refOf, type Fault, type ClusterView } from '../fault';
import { serviceNameIn, showAddress, type Call } from '../model/calls';
import type { Cluster } from '../model/cluster';
import { hasLabels, nearMiss } from '../model/selectors';
import type { Service, Workload } from '../model/state';
import type { Worded } from '../../words/phrase';
import { part } from '../words/parts';
import { quotaAgainst } from './quotas';

function whereSet({ address: { setting, configMap } }: Call): Worded {
  if (configMap) return part('kubernetes.in_config_map', { setting, name: configMap });
  if (!setting) return part('kubernetes.in_unread');
  return part(/^(-|args$)/.test(setting) ? 'kubernetes.in_flag' : 'kubernetes.in_variable', { setting });
}

/** When a workload last got new settings. */
export const revisedAt = ({ rollout, createdAt }: Workload): number => rollout?.at ?? createdAt;

function inCaller({ cluster }: ClusterView, call: Call, code: Fault['code'], params: Fault['params']): Fault {
  const { from, address } = call;
  const source = cluster.state.configMaps?.find(
    ({ name, namespace }) => name === address.configMap && namespace === from.namespace,
  );
  const kubectl = inNamespace(from, 'edit', source ? `configmap/${source.name}` : refOf(from));
  return faultIn(
    from,
    code,
    { address: showAddress(address), where: whereSet(call), ...params },
    {
      kubectl,
      since: Math.max(revisedAt(from), source?.changedAt ?? 0),
      cutsOff: true,
      shared: source && { kind: 'config', name: source.name, namespace: source.namespace },
    },
  );
}

const letters = (text: string): string => text.toLowerCase().replace(/[^a-z\d]/g, '');

/** The Service that a dangling address was meant for: by a name that is nearly its own, or by the variable's name. */
function meantFor(
  { cluster, calls }: ClusterView,
  { from, address }: Call,
  wanted: { name: string; namespace: string },
): Service | undefined {
  const isFree = (service: Service): boolean =>
    !calls.to(service).some((call) => call.from === from) &&
    !cluster.workloadsBehind(service).includes(from) &&
    (!address.port || service.ports.some(({ port }) => port === address.port));
  const free = cluster.servicesIn(wanted.namespace).filter(isFree);
  const names = free.map(({ name }) => name);
  const stem = letters(address.setting.replace(/_?(ADDR(ESS)?|HOST(NAME)?|URL|URI|ENDPOINT)$/i, ''));
  const name = nearMiss(wanted.name, names) ?? names.find((each) => letters(each) === stem);
  const namesakes = cluster.services.filter((service) => service.name === wanted.name && isFree(service));
  // A short name is looked up only in the caller's namespace. In a qualified name, the namespace may be the mistake.
  const isQualified = address.host.includes('.');
  return (
    free.find((service) => service.name === name) ??
    (isQualified ? namesakes.find(({ namespace }) => namespace === from.namespace) : undefined)
  );
}

function isKnownAbsent(cluster: Cluster, namespace: string): boolean {
  const { services, namespaces } = cluster.state;
  const isNoNamespace = namespaces !== undefined && !namespaces.some(({ name }) => name === namespace);
  return services !== undefined && (cluster.hasRead(namespace) || isNoNamespace);
}

const ONE_SERVICE = { services: 1, 'count/services': 1 };

/** A workload that is called by its own name, which no Service has. */
export function withoutService(cluster: Cluster, workload: Workload, caller: string, port?: number): Fault {
  const quota = quotaAgainst(cluster, workload.namespace, `Service ${workload.name}`, ONE_SERVICE);
  if (quota) return { ...quota, victims: [workload] };
  const kubectl = inNamespace(workload, 'expose', refOf(workload), ...(port ? [`--port=${port}`] : []));
  return faultIn(workload, 'service_missing', { caller }, { kubectl, cutsOff: true });
}

function dangling(view: ClusterView, call: Call, isLogged: boolean): Fault | undefined {
  const { cluster } = view;
  const { from, wanted, address } = call;
  if (!wanted || !isKnownAbsent(cluster, wanted.namespace)) return undefined;
  if (cluster.specOf(from).hostAliases.some(({ host }) => host === address.host)) return undefined;
  const isServed = (workload: Workload): boolean =>
    cluster
      .servicesIn(wanted.namespace)
      .some(({ selector }) => Object.keys(selector).length && hasLabels(selector, workload.labels));
  const orphan = cluster
    .workloadsIn(wanted.namespace)
    .find((one) => one.name === wanted.name && one.kind !== 'Job' && one.desired > 0 && (isLogged || !isServed(one)));
  const meant = meantFor(view, call, wanted);
  if (orphan && orphan !== from && !(meant && cluster.workloadsBehind(meant).includes(orphan))) {
    const fault = withoutService(cluster, orphan, from.name, address.port);
    return { ...fault, victims: [...(fault.victims ?? []), from] };
  }
  if (meant) {
    const host = meant.namespace === from.namespace ? meant.name : `${meant.name}.${meant.namespace}`;
    const fault = inCaller(view, call, 'address_misnamed', { meant: showAddress({ host, port: address.port }) });
    return isLogged ? fault : { ...fault, doubt: 'likely' };
  }
  if (!isLogged) return undefined;
  const quota = quotaAgainst(cluster, wanted.namespace, `Service ${wanted.name}`, ONE_SERVICE);
  return quota ? { ...quota, victims: [from] } : { ...inCaller(view, call, 'address_unknown', {}), since: undefined };
}

function wrongPort(view: ClusterView, call: Call, service: Service, isLogged: boolean): Fault | undefined {
  const { cluster, calls } = view;
  const { port } = call.address;
  const offered = service.ports.map((each) => each.port);
  if (!port || service.type === 'ExternalName' || !offered.length || offered.includes(port)) return undefined;
  const servers = cluster.workloadsBehind(service);
  const listens = servers.some((one) =>
    cluster.specOf(one).containers.some(({ ports }) => ports.some((each) => each.port === port)),
  );
  // The name of a headless Service leads straight to its pods, on any port.
  if (!service.ip && (listens || !isLogged)) return undefined;
  const [server] = servers;
  const isUsed = calls.to(service).some(({ address }) => address.port && offered.includes(address.port));
  const isAgreed = calls.callersOf([service]).length > 1 || listens;
  const changedLast = service.changedAt - revisedAt(call.from);
  // When the Service and its caller disagree, the one that changed later is wrong. If both changed together, the one
  // that nothing else agrees with is wrong.
  if (server && !isUsed && (Math.abs(changedLast) > 60_000 ? changedLast > 0 : isAgreed)) {
    const params = { service: service.name, port, offered, caller: call.from.name };
    const kubectl = inNamespace(service, 'edit', `service/${service.name}`);
    return faultIn(server, 'service_port', params, {
      kubectl,
      since: service.changedAt,
      victims: [call.from],
      cutsOff: true,
    });
  }
  return inCaller(view, call, 'address_port', { service: service.name, offered });
}

/** Harmless dangling addresses are common, so one is a fault only with support. `isLogged` says that errors name it. */
export function addressFault(view: ClusterView, call: Call, isLogged: boolean): Fault | undefined {
  if (call.inFile && !isLogged) return undefined;
  return call.service ? wrongPort(view, call, call.service, isLogged) : dangling(view, call, isLogged);
}

/** An entry in the pod's hosts file that leads the name of a Service somewhere else. */
export function aliasFault({ cluster }: ClusterView, workload: Workload): Fault | undefined {
  const alias = cluster.specOf(workload).hostAliases.find(({ host, ip }) => {
    const wanted = serviceNameIn(cluster, host, workload.namespace);
    const service = wanted && cluster.service(wanted.namespace, wanted.name);
    return service && service.ip !== ip && !cluster.workloadsBehind(service).includes(workload);
  });
  return (
    alias && faultIn(workload, 'host_alias', alias, { since: revisedAt(workload), cutsOff: true, doubt: 'likely' })
  );
}

/** A pod whose DNS settings pass the cluster's resolver by, though it needs the names of Services. */
export function dnsFault({ cluster, calls }: ClusterView, workload: Workload, isLogged: boolean): Fault | undefined {
  const { dnsPolicy, hostNetwork, nameservers } = cluster.specOf(workload);
  const needed = calls
    .from(workload)
    .find(({ service, inFile, address }) => service && !inFile && address.host !== service.ip);
  const rest = { since: revisedAt(workload), cutsOff: true };
  const isFailing = cluster
    .livePodsOf(workload)
    .some(({ ready, createdAt }) => !ready && cluster.now - createdAt > 60_000);
  if (!needed && !isLogged && !(isFailing && dnsPolicy === 'None')) return undefined;
  if (dnsPolicy === 'Default' || (dnsPolicy === 'ClusterFirst' && hostNetwork)) {
    const wanted = hostNetwork ? 'ClusterFirstWithHostNet' : 'ClusterFirst';
    return faultIn(
      workload,
      'dns_policy',
      { policy: dnsPolicy, wanted },
      { ...rest, patch: workload.rollout && { '/spec/template/spec/dnsPolicy': wanted } },
    );
  }
  // A link-local address is a cache on the node, which asks the cluster's resolver.
  const isClusters = (ip: string): boolean =>
    ip.startsWith('169.254.') || cluster.services.some((one) => one.ip === ip);
  if (dnsPolicy !== 'None' || nameservers.some(isClusters)) return undefined;
  return faultIn(workload, 'dns_servers', { nameservers }, { ...rest, doubt: isLogged ? undefined : 'likely' });
}
