import { groupBy } from '../collections';
import { faultOnNode, nodeFault } from './checks/nodes';
import { routeFault } from './checks/routes';
import { serviceFault } from './checks/services';
import { trafficFaults } from './checks/traffic';
import { bySureness, workloadFaults } from './checks/workloads';
import { SYMPTOM, type Culprit, type Fault, type ClusterView } from './fault';
import type { Workload } from './model/state';

/** A root cause: a fault that no other fault explains. */
export interface Root extends Fault {
  /** The workloads that it blocks or breaks. */
  victims: Workload[];
  /** Those that only call one of them, or rely on it as all pods rely on DNS. */
  callers: Workload[];
}

const DAY = 24 * 3_600_000;
/** A node is blamed if this many workloads fail on it and nowhere else. */
const CROWD = 3;
const NODE_AGENT = /^(kube-proxy|calico-node|cilium|aws-node|kube-flannel(-ds)?|kindnet|weave-net)$/;

const keyOf = ({ kind, namespace, name }: Culprit): string => `${kind}/${namespace}/${name}`;
const unique = <Item>(items: Item[]): Item[] => [...new Set(items)];

export const workloadsOf = ({ workload, victims = [] }: Fault): Workload[] =>
  workload ? unique([workload, ...victims]) : victims;

function allFaults(view: ClusterView): Fault[] {
  const { cluster } = view;
  return [
    ...cluster.nodes.map((node) => nodeFault(cluster, node)),
    ...cluster.workloads.flatMap((workload) => workloadFaults(view, workload)),
    ...cluster.services.map((service) => serviceFault(view, service)),
    ...cluster.workloads.flatMap((workload) => trafficFaults(view, workload)),
    ...(cluster.state.routes ?? []).map((route) => routeFault(view, route)),
  ].flatMap((fault) => fault ?? []);
}

/** Whether callers of this workload feel the fault. While some pods are ready, they may not. */
function takesDown({ cluster }: ClusterView, fault: Fault, workload: Workload): boolean {
  const isOwn = fault.workload === workload;
  if (fault.cutsOff && isOwn) return true;
  return isOwn && fault.victims?.length ? true : !cluster.readyCount(workload);
}

/**
 * Merges each fault that is only an effect into the fault of the dependency that causes it, up to the end of the chain.
 */
function withoutEffects(view: ClusterView, faults: Fault[], mayExplain: (fault: Fault) => boolean): Fault[] {
  const breakers = groupBy(
    faults
      .filter((fault) => fault.doubt !== 'lead' && mayExplain(fault))
      .flatMap((fault) => workloadsOf(fault).map((workload) => ({ fault, workload }))),
    ({ workload }) => workload,
  );
  const explainerOf = new Map<Fault, Fault>();
  const endOf = (fault: Fault): Fault => {
    const next = explainerOf.get(fault);
    return next ? endOf(next) : fault;
  };
  for (const effect of faults) {
    const isLogged = effect.quotes?.some(({ from }) => from === 'log');
    const explains = ({ fault, workload }: { fault: Fault; workload: Workload }): boolean =>
      endOf(fault) !== effect &&
      (takesDown(view, fault, workload) ||
        (isLogged === true && view.cluster.readyCount(workload) < workload.desired)) &&
      // A fault that began over a day earlier did not cause this one, unless the log says so.
      (isLogged || (fault.since ?? Infinity) > (effect.since ?? 0) - DAY);
    const found = effect.dependsOn?.flatMap((workload) => breakers.get(workload) ?? []).find(explains);
    if (found) explainerOf.set(effect, found.fault);
  }
  return [...groupBy(faults, endOf)].map(([root, chain]) => merged(root, chain));
}

function merged(lead: Fault, faults: Fault[]): Fault {
  if (faults.length === 1) return lead;
  const victims = unique(faults.flatMap(workloadsOf)).filter((workload) => workload !== lead.workload);
  const times = faults.flatMap(({ since }) => since ?? []);
  // An old fault counts as recent when it has a new victim.
  return {
    ...lead,
    victims,
    since: lead.since && Math.max(...times) > lead.since + DAY ? Math.max(...times) : lead.since,
  };
}

/**
 * Blames a node that reports itself ready, when many workloads fail on it while their pods on other nodes are healthy.
 */
function byNode({ cluster }: ClusterView, faults: Fault[]): Fault[] {
  const nodeOf = ({ workload, code }: Fault): string | undefined => {
    const unready = workload && SYMPTOM.test(code) ? cluster.livePodsOf(workload).filter(({ ready }) => !ready) : [];
    const [node, ...others] = unique(unready.map((pod) => pod.node));
    return others.length ? undefined : node;
  };
  return [...groupBy(faults, nodeOf)].flatMap(([node, there]) => {
    const victims = unique(there.flatMap(workloadsOf));
    const isWellElsewhere = victims.some((one) =>
      cluster.livePodsOf(one).some((pod) => pod.ready && pod.node !== node),
    );
    if (!node || victims.length < CROWD || !isWellElsewhere) return there;
    return { ...faultOnNode(node, 'node_breaks_pods', ''), victims, since: there[0]?.since, quotes: there[0]?.quotes };
  });
}

/** Several workloads that lack the same thing, or that the same constraint keeps off the nodes, have one cause. */
function byWhatIsShared(faults: Fault[]): Fault[] {
  const sharedKeyOf = (fault: Fault): string | Fault => {
    const { code, shared, params } = fault;
    if (shared) return `${code} ${keyOf(shared)}`;
    return code === 'cordon' || code === 'taint' ? `${code} ${String(params.nodes)}` : fault;
  };
  return [...groupBy(faults, sharedKeyOf).values()].flatMap((group) => {
    const [lead] = group.toSorted(bySureness);
    if (!lead || unique(group.map(({ workload }) => workload)).length < 2) return group;
    if (!lead.shared) return merged(lead, group);
    return { ...lead, culprit: lead.shared, workload: undefined, victims: unique(group.flatMap(workloadsOf)) };
  });
}

function callersOf(view: ClusterView, fault: Fault): Workload[] {
  const { cluster, calls } = view;
  const { workload } = fault;
  if (workload?.namespace === 'kube-system' && workload.kind === 'DaemonSet' && NODE_AGENT.test(workload.name)) {
    const nodes = cluster.livePodsOf(workload).flatMap(({ ready, node }) => (ready ? [] : (node ?? [])));
    return cluster.ownersOf(nodes.flatMap((node) => cluster.podsOn(node)));
  }
  const down = workloadsOf(fault).filter((one) => takesDown(view, fault, one));
  if (down.some(({ labels }) => labels['k8s-app'] === 'kube-dns'))
    return cluster.workloads.filter(({ desired }) => desired);
  return down.flatMap((one) => calls.dependentsOf(one));
}

/** Runs every check, and leaves one fault for each thing that has to be fixed. */
export function rootFaults(view: ClusterView): Root[] {
  const ofMechanisms = withoutEffects(view, allFaults(view), ({ code }) => !SYMPTOM.test(code));
  const faults = byWhatIsShared(withoutEffects(view, byNode(view, ofMechanisms), () => true));
  const byMerit = (a: Fault, b: Fault): number =>
    Number(view.cluster.now - (a.since ?? Infinity) > DAY) - Number(view.cluster.now - (b.since ?? Infinity) > DAY) ||
    Number(a.doubt === 'lead') - Number(b.doubt === 'lead') ||
    Number(SYMPTOM.test(a.code)) - Number(SYMPTOM.test(b.code)) ||
    bySureness(a, b);
  return [...groupBy(faults, ({ culprit }) => keyOf(culprit)).values()].flatMap((own) => {
    const [lead] = own.toSorted(byMerit);
    if (!lead) return [];
    const root = merged(
      lead,
      own.filter(({ code }) => code === lead.code),
    );
    const broken = new Set(workloadsOf(root));
    const callers = unique(callersOf(view, root)).filter((caller) => !broken.has(caller));
    return { ...root, victims: root.victims ?? [], callers };
  });
}
