import { faultIn, inNamespace, type Fault, type ClusterView } from '../fault';
import type { Call } from '../model/calls';
import type { Cluster } from '../model/cluster';
import { matches } from '../model/selectors';
import type { Pod, Policy, PolicyRule, Service, Workload } from '../model/state';
import { revisedAt } from './addresses';
import { errorsOfCall } from './complaints';
import { portNumber } from './probes';

type Direction = 'ingress' | 'egress';

interface Port {
  number: number;
  protocol: string;
  /** What the server's container calls it. */
  name?: string;
}

function allowsPort({ ports }: PolicyRule, { number, protocol, name }: Port): boolean {
  return (
    !ports.length ||
    ports.some(({ port, endPort, ...rule }) => {
      if (rule.protocol !== protocol) return false;
      if (typeof port === 'number') return number >= port && number <= (endPort ?? port);
      return port === undefined || port === name;
    })
  );
}

/** What is not known is taken to be allowed. Network plugins differ on whether an IP block covers pods. */
function allowsPeer(cluster: Cluster, policy: Policy, { peers }: PolicyRule, peer: Pod): boolean {
  const labels = cluster.state.namespaces?.find(({ name }) => name === peer.namespace)?.labels;
  return (
    !peers.length ||
    peers.some(({ pods = [], namespaces, block }) => {
      if (block) return true;
      const isThere = namespaces ? !labels || matches(namespaces, labels) : peer.namespace === policy.namespace;
      return isThere && matches(pods, peer.labels);
    })
  );
}

/** The policies that isolate a pod, if none of them allows this traffic. The latest first. */
function blocking(
  cluster: Cluster,
  pod: Pod,
  direction: Direction,
  allows: (policy: Policy, rule: PolicyRule) => boolean,
): Policy[] {
  const isolating = (cluster.state.policies ?? []).filter(
    (policy) => policy.namespace === pod.namespace && policy[direction] && matches(policy.selector, pod.labels),
  );
  const isAllowed = isolating.some((policy) => policy[direction]?.some((rule) => allows(policy, rule)));
  return isAllowed ? [] : isolating.sort((a, b) => b.changedAt - a.changedAt);
}

function inPolicy(policy: Policy, workload: Workload, code: Fault['code'], params: Fault['params']): Fault {
  const { name, namespace } = policy;
  return faultIn(
    workload,
    code,
    { policy: name, ...params },
    {
      kubectl: inNamespace(policy, 'edit', `networkpolicy/${name}`),
      since: Math.max(policy.changedAt, revisedAt(workload)),
      shared: { kind: 'policy', name, namespace },
      cutsOff: true,
      // Not every network plugin enforces policies, and some have kinds of their own that allow more.
      doubt: 'likely',
    },
  );
}

function targetOf(cluster: Cluster, service: Service, server: Pod, wanted?: number): Port | undefined {
  const port =
    service.ports.find((each) => each.port === wanted) ?? (service.ports.length === 1 ? service.ports[0] : undefined);
  const { containers } = cluster.specOf(server);
  const number = containers.map((container) => portNumber(container, port?.target)).find(Boolean);
  const name = containers.flatMap(({ ports }) => ports).find((each) => each.port === number)?.name;
  return port && number ? { number, protocol: port.protocol, name } : undefined;
}

/** A call that a NetworkPolicy drops, as it leaves the caller or as it reaches the server. */
export function blockedCall({ cluster }: ClusterView, call: Call): Fault | undefined {
  const { from, service, address } = call;
  if (!service || !cluster.state.policies?.length) return undefined;
  const [client] = cluster.livePodsOf(from);
  const [server] = cluster.podsBehind(service);
  const [owner] = cluster.ownersOf(server ? [server] : []);
  const port = server && targetOf(cluster, service, server, address.port);
  if (!client || !server || !owner || !port || owner === from || cluster.specOf(client).hostNetwork) return undefined;
  const against = (pod: Pod, direction: Direction, peer: Pod): Policy | undefined =>
    blocking(
      cluster,
      pod,
      direction,
      (policy, rule) => allowsPort(rule, port) && allowsPeer(cluster, policy, rule, peer),
    )[0];
  const params = { caller: from.name, server: owner.name, port: port.number };
  const inbound = against(server, 'ingress', client);
  const outbound = against(client, 'egress', server);
  const fault = inbound
    ? { ...inPolicy(inbound, owner, 'policy_blocks_ingress', params), victims: [from] }
    : outbound && inPolicy(outbound, from, 'policy_blocks_egress', params);
  const quotes = errorsOfCall(cluster, call);
  if (!fault || (call.inFile && !quotes.length)) return undefined;
  return quotes.length ? { ...fault, quotes, doubt: undefined } : fault;
}

/** Policies that leave a workload no DNS, or let nothing at all reach one that has a Service. */
export function isolated({ cluster, calls }: ClusterView, workload: Workload): Fault | undefined {
  const [pod] = cluster.livePodsOf(workload);
  if (!pod || !cluster.state.policies?.length || cluster.specOf(pod).hostNetwork) return undefined;
  const allowsDns = (_policy: Policy, rule: PolicyRule): boolean =>
    // OpenShift's resolver listens on 5353.
    [53, 5353].some((number) => allowsPort(rule, { number, protocol: 'UDP', name: 'dns' }));
  const [withoutDns] = calls.from(workload).length ? blocking(cluster, pod, 'egress', allowsDns) : [];
  if (withoutDns) return inPolicy(withoutDns, workload, 'policy_blocks_dns', {});
  const [closed] = blocking(cluster, pod, 'ingress', () => true);
  const services =
    closed && cluster.servicesIn(workload.namespace).filter((one) => one.ip && cluster.podsBehind(one).includes(pod));
  // Where callers are known, each call has been judged. A policy for every pod is a default, and leaves spare Services shut.
  if (!closed?.selector.length || !services?.length || calls.callersOf(services).length) return undefined;
  return inPolicy(closed, workload, 'policy_blocks_all', {});
}
