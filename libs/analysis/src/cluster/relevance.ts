import type { AnyInput } from '../telemetry';
import { MINUTE } from '../window';
import { rootFaults, workloadsOf, type Root } from './chains';
import { fullQuota } from './checks/quotas';
import type { ClusterView } from './fault';

/** A fault, and how relevant it is to what was asked. */
export interface RelevantFault {
  root: Root;
  /** From 0 to 1. */
  timing: number;
  isLead: boolean;
  measured: boolean;
  inQuestion: boolean;
}

const HOUR = 60 * MINUTE;
/** A fault this much older than the trouble fits it half as well. After a week, it hardly fits at all. */
const STALE = 24 * HOUR;
/** A fault that began this long after the time in question also fits half as well. */
const LATE = HOUR;
/** A lead's timing is multiplied by this, which keeps it from becoming the verdict. */
const LEAD = 0.35;
/** Of two faults, one that only the manifests show comes second. */
const UNSEEN = 0.95;
const FAULTS_KEPT = 20;
/** Alerts that measure the state of an object, and not its requests or its use of a resource. */
const ABOUT_OBJECTS =
  /^Kube(Pod|Container|Deployment|StatefulSet|DaemonSet|Job|Hpa|Quota|Node)|crash_?loop|(pod|container)\w*(restart|pending|not_?ready|evict)|oom_?kill|image_?pull/i;
const ABOUT_CONTROL_PLANE: Record<string, RegExp> = {
  KubeSchedulerDown: /scheduler/,
  KubeControllerManagerDown: /controller.manager/,
};

/** The objects show the present, so time only rules out what was broken long before, or not yet. */
function timingOf({ since }: Root, { noticedAt, until }: AnyInput, now: number): number {
  const began = since ?? now;
  const distance = began < noticedAt ? (noticedAt - began) / STALE : Math.max(0, began - (until ?? noticedAt)) / LATE;
  return 1 / (1 + distance ** 2);
}

export function isInFocus({ cluster }: ClusterView, { namespace }: { namespace: string }): boolean {
  return !cluster.state.focus || namespace === cluster.state.focus;
}

/** The faults that touch the namespace or the object in question, those that answer it first. */
export function relevantFaults(view: ClusterView, input: AnyInput): RelevantFault[] {
  const { cluster, asked, named } = view;
  const { alert } = input;
  const alertName = alert?.name ?? alert?.labels.alertname ?? '';
  const component = Object.hasOwn(ABOUT_CONTROL_PLANE, alertName) ? ABOUT_CONTROL_PLANE[alertName] : undefined;
  const isNamed = ({ culprit, code }: Root): boolean =>
    component ? component.test(`${code} ${culprit.name}`) : culprit.name === named?.name && named.kind !== 'Pod';
  const touched = (root: Root): boolean =>
    isNamed(root) || [root.culprit, ...workloadsOf(root), ...root.callers].some((one) => isInFocus(view, one));
  const roots = rootFaults(view).filter(touched);
  const quota = named?.kind === 'ResourceQuota' && !roots.some(isNamed) && fullQuota(cluster, named.name);
  if (quota) roots.push({ ...quota, victims: [], callers: [] });

  const isOfObjects = !alert || component !== undefined || ABOUT_OBJECTS.test(alertName);
  const isAskedOf = (root: Root): boolean => isNamed(root) || workloadsOf(root).some((workload) => asked.has(workload));
  const timingFor = (root: Root): number => (isOfObjects && isAskedOf(root) ? 1 : timingOf(root, input, cluster.now));
  const isRelevant = (root: Root): boolean =>
    !asked.size || isAskedOf(root) || root.callers.some((one) => asked.has(one));
  const isProven = roots.some((root) => isRelevant(root) && !root.doubt && timingFor(root) > 0.5);
  const inQuestion = !alert && !input.service && !asked.size;
  // Where there are metrics or traces too, a question may be about a fault that no object shows.
  const mayMeasure = alert
    ? isOfObjects
    : !input.telemetry.some(({ metrics, spans }) => metrics?.length || spans?.length);
  const namesNothing = !asked.size && !named && !component && (inQuestion || Boolean(alert && cluster.state.focus));

  const relevant = roots.map((root): RelevantFault => {
    const isLead = root.doubt === 'lead' || (root.doubt === 'likely' && isProven);
    const isSeen =
      root.quotes?.length || workloadsOf(root).some((one) => cluster.readyCount(one) < Math.max(1, one.desired));
    const timing = timingFor(root) * (isLead ? LEAD : 1) * (isSeen ? 1 : UNSEEN);
    return { root, timing, isLead, inQuestion, measured: mayMeasure && (namesNothing || isAskedOf(root)) };
  });
  return relevant
    .sort((a, b) => Number(isAskedOf(b.root)) - Number(isAskedOf(a.root)) || b.timing - a.timing)
    .slice(0, FAULTS_KEPT);
}
