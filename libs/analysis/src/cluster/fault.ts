import type { Entity } from '@inquest/contracts';
import type { Params } from '../words/phrase';
import type { Calls } from './model/calls';
import type { Cluster } from './model/cluster';
import type { Pod, Workload } from './model/state';
import type { FaultCode } from './words/faults';

/** What every check is given. */
export interface ClusterView {
  cluster: Cluster;
  calls: Calls;
  /** The workloads that the alert or the question names. They are judged even where others would be left alone. */
  asked: ReadonlySet<Workload>;
  /** The object in the alert's labels. */
  named?: { kind: string; name: string };
}

/** The thing to fix. */
export interface Culprit {
  kind: Entity['kind'];
  name: string;
  namespace: string;
}

/** Text from outside, which is shown as it is. */
export interface Quote {
  from: 'kubernetes' | 'log';
  /** The object or the container. */
  about: string;
  lines: string[];
}

/** What a check found. Faults become causes once their chains are resolved. */
export interface Fault {
  code: FaultCode;
  culprit: Culprit;
  params: Params;
  /** The arguments of the kubectl command that goes with the advice. */
  kubectl: string[];
  /** Where the right values are known, they go in the object that `kubectl` would edit, by their JSON pointers. */
  patch?: Record<string, unknown>;
  /** The workload in which it shows. */
  workload?: Workload;
  /** The other workloads that it blocks or breaks. */
  victims?: Workload[];
  quotes?: Quote[];
  since?: number;
  /**
   * A fault with no doubt is proven. A `likely` fault is the cause only if no other is proven, because healthy clusters
   * sometimes look the same. A `lead` is never named as the cause.
   */
  doubt?: 'likely' | 'lead';
  /** If one of these is broken too, this fault is only its effect. */
  dependsOn?: Workload[];
  /** The workload's pods may be ready, but its callers do not reach them. */
  cutsOff?: boolean;
  /** When several workloads have this fault with the same culprit here, that is the one thing to fix. */
  shared?: Culprit;
}

export const culpritOf = ({ kind, name, namespace, parent }: Workload): Culprit => ({
  kind: kind === 'Job' ? 'job' : 'service',
  name: parent ?? name,
  namespace,
});

export const machine = (name: string): Culprit => ({ kind: 'node', name, namespace: '' });

/** As kubectl names it: `deployment/cart`. */
export const refOf = ({ kind, name, parent }: Workload): string =>
  parent ? `cronjob/${parent}` : `${kind.toLowerCase()}/${name}`;

export const inNamespace = ({ namespace }: { namespace: string }, ...words: string[]): string[] => [
  '-n',
  namespace,
  ...words,
];

/** Builds a fault of the workload itself. Unless `rest` says otherwise, the fix is to edit the workload. */
export function faultIn(workload: Workload, code: FaultCode, params: Params = {}, rest: Partial<Fault> = {}): Fault {
  return {
    code,
    culprit: culpritOf(workload),
    workload,
    params: { workload: workload.parent ?? workload.name, namespace: workload.namespace, ...params },
    // The pod template of a Job, and most of a pod, cannot be edited.
    kubectl: inNamespace(workload, /^(job|pod)\//.test(refOf(workload)) ? 'describe' : 'edit', refOf(workload)),
    ...rest,
  };
}

export const said = (about: string, message?: string): Quote[] =>
  message ? [{ from: 'kubernetes', about, lines: [message] }] : [];

export const logged = (about: string, lines: { text: string }[]): Quote[] =>
  lines.length ? [{ from: 'log', about, lines: [...new Set(lines.map(({ text }) => text))].slice(0, 3) }] : [];

export const describePod = (pod: Pod): string[] => inNamespace(pod, 'describe', `pod/${pod.name}`);

/** Faults that say how a pod fails, and leave open why. */
export const SYMPTOM =
  /^(not_ready|not_started|init_stuck|probe_kills|probe_too_early|cannot_connect|name_not_resolved|sandbox_failed|crashing_silently|registry_(dns|unreachable))/;
