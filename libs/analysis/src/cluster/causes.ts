import type { Entity } from '@inquest/contracts';
import type { Cause } from '../causes/cause';
import type { AnyInput } from '../telemetry';
import type { Entities } from '../topology/entities';
import type { Graph } from '../topology/graph';
import { asCaller, asVictim, explanationOf } from './explanation';
import { factsOf } from './facts';
import { culpritOf, machine, type Culprit, type ClusterView } from './fault';
import type { ClusterState, Workload } from './model/state';
import { relevantFaults, isInFocus } from './relevance';
import { clusterViewOf } from './view';
import { FAULTS } from './words/faults';

/** In a cluster with more workloads than this, only those near trouble get a place in the model. */
const MODELLED = 200;

function addEdges(view: ClusterView, entityOf: (culprit: Culprit) => Entity, graph: Graph): void {
  const { cluster, calls, asked } = view;
  const workloads = cluster.workloads.filter((workload) => workload.kind !== 'Job' && isInFocus(view, workload));
  const isOfNote = (workload: Workload): boolean =>
    asked.has(workload) || cluster.readyCount(workload) < workload.desired;
  for (const workload of workloads) {
    const callees = calls.dependenciesOf(workload);
    if (workloads.length > MODELLED && ![workload, ...callees].some(isOfNote)) continue;
    const entity = entityOf(culpritOf(workload));
    for (const callee of callees) graph.addCall(entity, entityOf(culpritOf(callee)), 'objects');
    for (const { node } of cluster.livePodsOf(workload)) if (node) graph.addPlacement(entity, entityOf(machine(node)));
  }
}

function causesIn(state: ClusterState, source: number, input: AnyInput, entities: Entities, graph: Graph): Cause[] {
  const view = clusterViewOf(state, input);
  const { cluster } = view;
  const entityOf = ({ kind, name, namespace }: Culprit): Entity =>
    entities.get(name, { cluster: entities.home.cluster, namespace: namespace || undefined }, kind);
  addEdges(view, entityOf, graph);

  const relevant = relevantFaults(view, input);
  // A workload with a fault of its own would be broken anyway.
  const broken = new Set(relevant.flatMap(({ root, isLead }) => (isLead ? [] : (root.workload ?? []))));
  const isVictim = (workload: Workload): boolean => isInFocus(view, workload) && !broken.has(workload);
  return relevant.map(({ root, isLead, ...relevance }): Cause => {
    const { code, culprit, workload, victims, callers, cutsOff } = root;
    const isFelt = cutsOff || !workload || victims.length > 0 || cluster.readyCount(workload) < workload.desired;
    return {
      ...relevance,
      ...explanationOf(root, state.at),
      code: `kubernetes.${code}`,
      check: FAULTS[code].check,
      fault: FAULTS[code].fault,
      entity: entityOf(culprit),
      facts: factsOf(cluster, root).map((fact) => ({ ...fact, source })),
      felt: isFelt ? ['failing', 'slow'] : ['failing'],
      weak: isLead,
      since: null,
      ofObject: true,
      victims: [
        ...victims.filter(isVictim).map((victim) => ({ ...entityOf(culpritOf(victim)), reason: asVictim(root) })),
        ...callers.filter(isVictim).map((caller) => ({ ...entityOf(culpritOf(caller)), reason: asCaller(root) })),
      ],
    };
  });
}

/** What is broken among the objects of each cluster that was read, and why. See docs/kubernetes.md. */
export function clusterCauses(input: AnyInput, entities: Entities, graph: Graph): Cause[] {
  return input.telemetry.flatMap(({ cluster }, source) =>
    cluster ? causesIn(cluster, source, input, entities, graph) : [],
  );
}
