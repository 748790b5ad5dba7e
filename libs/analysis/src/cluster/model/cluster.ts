import { entryOf, groupBy } from '../../collections';
import { hasLabels } from './selectors';
import type { ClusterState, Condition, Event, Log, Node, Pod, PodSpec, Service, Workload } from './state';

interface Named {
  namespace: string;
  name: string;
}

const keyOf = (kind: string, { namespace, name }: Named): string => `${kind}/${namespace}/${name}`;
const ownerKeyOf = ({ owner, namespace }: Pod): string => keyOf(owner.kind, { namespace, name: owner.name });

/** It has neither finished nor been deleted. */
export const isLive = ({ phase, deletedAt }: Pod): boolean => !deletedAt && phase !== 'Succeeded' && phase !== 'Failed';

export const conditionOf = ({ conditions }: { conditions: Condition[] }, type: string): Condition | undefined =>
  conditions.find((condition) => condition.type === type);

/** The workload of pods whose owner was not read, such as a custom resource, or that have none. */
function standIn(pods: Pod[], first: Pod): Workload {
  const { owner, namespace, labels, spec, createdAt } = first;
  const desired = pods.filter(isLive).length;
  const status = { desired, updated: desired, paused: false, observed: true, conditions: [] };
  return { ...owner, namespace, labels, spec, createdAt, changedAt: createdAt, ...status };
}

/** A cluster's state, indexed for the questions that the checks ask. */
export class Cluster {
  readonly now: number;
  readonly workloads: Workload[];
  readonly services: Service[];
  readonly nodes: Node[];
  private readonly owners: Map<string, Workload>;
  private readonly podsByOwner: Map<string, Pod[]>;
  private readonly podsByNode: Map<string | undefined, Pod[]>;
  private readonly podsByLabel = new Map<string, Pod[]>();
  private readonly events: Map<string, Event[]>;
  private readonly logs: Map<string, Log[]>;
  private readonly workloadsByNamespace: Map<string, Workload[]>;
  private readonly servicesByNamespace: Map<string, Service[]>;

  constructor(readonly state: ClusterState) {
    this.now = state.at;
    this.services = state.services ?? [];
    this.nodes = state.nodes ?? [];
    const newestFirst = state.pods.toSorted((a, b) => b.createdAt - a.createdAt);
    this.podsByOwner = groupBy(newestFirst, ownerKeyOf);
    this.podsByNode = groupBy(newestFirst.filter(isLive), ({ node }) => node);
    this.owners = new Map(state.workloads.map((workload) => [keyOf(workload.kind, workload), workload]));
    for (const pod of newestFirst) {
      const key = ownerKeyOf(pod);
      if (!this.owners.has(key)) this.owners.set(key, standIn(this.podsByOwner.get(key) ?? [], pod));
      if (!isLive(pod)) continue;
      for (const [label, value] of Object.entries(pod.labels))
        entryOf(this.podsByLabel, `${pod.namespace}/${label}=${value}`, () => []).push(pod);
    }
    this.workloads = [...this.owners.values()];
    this.workloadsByNamespace = groupBy(this.workloads, ({ namespace }) => namespace);
    this.servicesByNamespace = groupBy(this.services, ({ namespace }) => namespace);
    const latestFirst = state.events.toSorted((a, b) => b.last - a.last);
    this.events = groupBy(latestFirst, ({ about }) => keyOf(about.kind, about));
    this.logs = groupBy(state.logs, ({ namespace, pod }) => keyOf('Pod', { namespace, name: pod }));
  }

  hasRead(namespace: string): boolean {
    return this.state.scope?.includes(namespace) ?? true;
  }

  specOf({ spec }: Pod | Workload): PodSpec {
    const found = this.state.specs[spec];
    if (!found) throw new Error(`The cluster's state has no pod spec number ${spec}.`);
    return found;
  }

  workloadsIn(namespace: string): Workload[] {
    return this.workloadsByNamespace.get(namespace) ?? [];
  }

  ownersOf(pods: Pod[]): Workload[] {
    return [...new Set(pods.flatMap((pod) => this.owners.get(ownerKeyOf(pod)) ?? []))];
  }

  /** The newest first, with those that have finished. */
  podsOf(workload: Workload): Pod[] {
    return this.podsByOwner.get(keyOf(workload.kind, workload)) ?? [];
  }

  livePodsOf(workload: Workload): Pod[] {
    return this.podsOf(workload).filter(isLive);
  }

  readyCount(workload: Workload): number {
    return this.livePodsOf(workload).filter(({ ready }) => ready).length;
  }

  podsOn(node: string): Pod[] {
    return this.podsByNode.get(node) ?? [];
  }

  servicesIn(namespace: string): Service[] {
    return this.servicesByNamespace.get(namespace) ?? [];
  }

  service(namespace: string, name: string): Service | undefined {
    return this.servicesIn(namespace).find((service) => service.name === name);
  }

  podsBehind({ namespace, selector }: Service): Pod[] {
    const [first] = Object.entries(selector);
    const candidates = first && this.podsByLabel.get(`${namespace}/${first[0]}=${first[1]}`);
    return candidates?.filter(({ labels }) => hasLabels(selector, labels)) ?? [];
  }

  /**
   * The workloads whose pods the Service selects. If it selects no pod, the workloads' pod templates are matched
   * instead.
   */
  workloadsBehind(service: Service): Workload[] {
    const owners = this.ownersOf(this.podsBehind(service));
    if (owners.length || !Object.keys(service.selector).length) return owners;
    return this.workloadsIn(service.namespace).filter(
      ({ kind, labels }) => kind !== 'Job' && hasLabels(service.selector, labels),
    );
  }

  /** The latest first. Those of an earlier object with the same name are left out. */
  eventsOf(kind: string, object: Named & { createdAt: number }, ...reasons: string[]): Event[] {
    const all = this.events.get(keyOf(kind, object)) ?? [];
    return all.filter(({ reason, last }) => last >= object.createdAt && reasons.includes(reason));
  }

  logsOf(pod: Pod): Log[] {
    return this.logs.get(keyOf('Pod', pod)) ?? [];
  }
}
