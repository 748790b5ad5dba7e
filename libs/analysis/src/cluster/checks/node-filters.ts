import { faultIn, type Fault } from '../fault';
import { isLive, type Cluster } from '../model/cluster';
import { requestsOf, showAmount } from '../model/resources';
import { hasLabels, matches, showLabels, showSelector } from '../model/selectors';
import type { Node, Pod, PodSpec, PodTerm, Selector, Workload } from '../model/state';
import { orNone, part } from '../words/parts';

/** One of the scheduler's tests of a node. */
export interface Filter {
  passes(node: Node): boolean;
  /** What to say if none of these nodes, which passed the filters before it, passes this one. */
  fault(nodes: Node[]): Fault;
}

/** Kubernetes sets these from a node's conditions and its cordon, which are judged by themselves. */
const STATE_TAINT = /^node\.kubernetes\.io\//;

const tolerates = ({ tolerations }: PodSpec, taint: Node['taints'][number]): boolean =>
  taint.effect === 'PreferNoSchedule' ||
  tolerations.some(
    ({ key = taint.key, value, effect = taint.effect }) =>
      key === taint.key && effect === taint.effect && (value === undefined || value === (taint.value ?? '')),
  );

const fitsAny = (terms: Selector[], { name, labels }: Node): boolean =>
  !terms.length || terms.some((term) => matches(term, { ...labels, 'metadata.name': name }));

const names = (items: { name: string }[]): string[] => items.map(({ name }) => name);

/** The filters by which a pod chooses its nodes. */
export function choices(cluster: Cluster, workload: Workload, pod: Pod): Filter[] {
  const { nodeSelector, nodeAffinity, claims } = cluster.specOf(pod);
  const volumes = (cluster.state.volumes ?? []).filter(
    ({ claim }) => claim?.namespace === pod.namespace && claims.includes(claim.name),
  );
  const offered = (keys: string[]): string[] => {
    const pairs = cluster.nodes.flatMap(({ labels }) =>
      keys.flatMap((key) => (key in labels ? `${key}=${labels[key]}` : [])),
    );
    return [...new Set(pairs)];
  };
  const unmatched = (code: 'node_selector' | 'node_affinity', wanted: string, keys: string[]): Fault => {
    return faultIn(workload, code, { wanted, offered: orNone(offered(keys)) });
  };
  return [
    {
      passes: ({ labels }) => hasLabels(nodeSelector, labels),
      fault: () => unmatched('node_selector', showLabels(nodeSelector), Object.keys(nodeSelector)),
    },
    {
      passes: (node) => fitsAny(nodeAffinity, node),
      fault: () =>
        unmatched(
          'node_affinity',
          nodeAffinity.map(showSelector).join(' | '),
          nodeAffinity.flat().map(({ key }) => key),
        ),
    },
    ...volumes.map((volume): Filter => ({
      passes: (node) => fitsAny(volume.nodeAffinity, node),
      fault: () =>
        faultIn(workload, 'volume_elsewhere', {
          volume: volume.name,
          wanted: volume.nodeAffinity.map(showSelector).join(' | '),
        }),
    })),
  ];
}

export function taints(workload: Workload, spec: PodSpec): Filter {
  const against = (node: Node): string[] =>
    node.taints
      .filter((taint) => !STATE_TAINT.test(taint.key) && !tolerates(spec, taint))
      .map(({ key, value, effect }) => `${key}${value ? `=${value}` : ''}:${effect}`);
  return {
    passes: (node) => !against(node).length,
    fault: (nodes) => faultIn(workload, 'taint', { taints: [...new Set(nodes.flatMap(against))], nodes: names(nodes) }),
  };
}

function freeOn(cluster: Cluster, node: Node, resource: string): number {
  const requested =
    node.requested?.[resource] ??
    cluster.podsOn(node.name).reduce((sum, pod) => sum + (requestsOf(cluster.specOf(pod))[resource] ?? 0), 0);
  return (node.allocatable[resource] ?? 0) - requested;
}

/** Where other namespaces were not read, the nodes may seem to have room, and only the scheduler knows better. */
export function shortOf(cluster: Cluster, workload: Workload, pod: Pod, resource: string, nodes: Node[]): Fault {
  const request = requestsOf(cluster.specOf(pod))[resource] ?? 0;
  const free = Math.max(0, ...nodes.map((node) => freeOn(cluster, node, resource)));
  const largest = Math.max(0, ...nodes.map(({ allocatable }) => allocatable[resource] ?? 0));
  const params = { resource, request: showAmount(resource, request) };
  if (resource === 'pods') return faultIn(workload, 'nodes_full', {}, { kubectl: ['describe', 'nodes'] });
  if (request > largest)
    return faultIn(workload, 'request_too_large', { ...params, most: showAmount(resource, largest) });
  return free < request
    ? faultIn(workload, 'no_room', { ...params, most: showAmount(resource, free) })
    : faultIn(workload, 'no_room_reported', params);
}

export function resources(cluster: Cluster, workload: Workload, pod: Pod): Filter[] {
  return Object.entries(requestsOf(cluster.specOf(pod)))
    .filter(([, request]) => request > 0)
    .map(([resource, request]) => ({
      // Sums of millicores are not exact.
      passes: (node) => freeOn(cluster, node, resource) >= request - 1e-6,
      fault: (nodes) => shortOf(cluster, workload, pod, resource, nodes),
    }));
}

const hostPortsOf = ({ containers }: PodSpec): string[] =>
  containers.flatMap(({ ports }) =>
    ports.flatMap(({ hostPort, protocol }) => (hostPort ? `${hostPort}/${protocol}` : [])),
  );

/** The filters that depend on which pods a node already has. */
export function neighbours(cluster: Cluster, workload: Workload, pod: Pod): Filter[] {
  const spec = cluster.specOf(pod);
  const isMatch = ({ selector, namespaces }: PodTerm, other: Pod): boolean =>
    (!namespaces || (namespaces.length ? namespaces : [pod.namespace]).includes(other.namespace)) &&
    matches(selector, other.labels);
  const domainsOf = (term: PodTerm): Set<string | undefined> => {
    const hosts = cluster.nodes.filter(({ name }) => cluster.podsOn(name).some((other) => isMatch(term, other)));
    return new Set(hosts.flatMap(({ labels }) => labels[term.topologyKey] ?? []));
  };
  const paramsOf = (term: PodTerm): Fault['params'] => ({
    selector: showSelector(term.selector),
    topology: term.topologyKey === 'kubernetes.io/hostname' ? part('kubernetes.node') : term.topologyKey,
  });
  const hostPorts = hostPortsOf(spec).map((port): Filter => ({
    passes: ({ name }) => !cluster.podsOn(name).some((other) => hostPortsOf(cluster.specOf(other)).includes(port)),
    fault: () => faultIn(workload, 'host_port', { port }),
  }));
  const apart = spec.antiAffinity.map((term): Filter => {
    const taken = domainsOf(term);
    return {
      passes: ({ labels }) => !taken.has(labels[term.topologyKey]),
      fault: () => faultIn(workload, 'anti_affinity', paramsOf(term)),
    };
  });
  const together = spec.affinity.map((term): Filter => {
    const wanted = domainsOf(term);
    // The first of a group of pods that want each other may go anywhere.
    const isFirst =
      isMatch(term, pod) && !cluster.state.pods.some((one) => one.node && isLive(one) && isMatch(term, one));
    const isUnknown = !term.namespaces?.every((namespace) => cluster.hasRead(namespace));
    return {
      passes: ({ labels }) => isFirst || isUnknown || wanted.has(labels[term.topologyKey]),
      fault: () => ({
        ...faultIn(workload, 'pod_affinity', paramsOf(term)),
        dependsOn: cluster.workloadsIn(pod.namespace).filter(({ labels }) => matches(term.selector, labels)),
      }),
    };
  });
  return [...hostPorts, ...apart, ...together];
}

export function cordons(workload: Workload, spec: PodSpec): Filter {
  const isTolerated = tolerates(spec, { key: 'node.kubernetes.io/unschedulable', effect: 'NoSchedule' });
  return {
    passes: ({ cordoned }) => !cordoned || isTolerated,
    fault: (nodes) =>
      faultIn(workload, 'cordon', { nodes: names(nodes) }, { kubectl: ['uncordon', ...names(nodes).slice(0, 5)] }),
  };
}
