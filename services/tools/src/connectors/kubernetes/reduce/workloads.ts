import type { DaemonSet, Deployment, StatefulSet } from 'kubernetes-types/apps/v1';
import type { HorizontalPodAutoscaler } from 'kubernetes-types/autoscaling/v2';
import type { Job } from 'kubernetes-types/batch/v1';
import type { Event as RawEvent } from 'kubernetes-types/core/v1';
import type { Autoscaler, Event, Workload } from '@inquest/analysis/cluster';
import { clipped, conditionsOf, metaOf, timeOf } from './fields';
import type { Specs } from './pods';

type Controller = Deployment | StatefulSet | DaemonSet | Job;

function workloadOf(
  kind: string,
  object: Controller,
  specs: Specs,
  counts: Pick<Workload, 'desired' | 'updated'>,
): Workload {
  const { metadata, spec, status } = object;
  const observed = status && 'observedGeneration' in status ? status.observedGeneration : undefined;
  return {
    ...metaOf(object),
    ...counts,
    kind,
    labels: spec?.template.metadata?.labels ?? {},
    spec: specs.positionOf(spec?.template.spec),
    paused: false,
    observed: kind === 'Job' || (observed ?? 0) >= (metadata?.generation ?? 0),
    conditions: conditionsOf(status?.conditions),
  };
}

export function deploymentOf(object: Deployment, specs: Specs): Workload {
  const counts = { desired: object.spec?.replicas ?? 1, updated: object.status?.updatedReplicas ?? 0 };
  return { ...workloadOf('Deployment', object, specs, counts), paused: object.spec?.paused ?? false };
}

export function statefulSetOf(object: StatefulSet, specs: Specs): Workload {
  const counts = { desired: object.spec?.replicas ?? 1, updated: object.status?.updatedReplicas ?? 0 };
  return workloadOf('StatefulSet', object, specs, counts);
}

export function daemonSetOf(object: DaemonSet, specs: Specs): Workload {
  const { desiredNumberScheduled: desired = 0, updatedNumberScheduled: updated = 0 } = object.status ?? {};
  return workloadOf('DaemonSet', object, specs, { desired, updated });
}

export function jobOf(object: Job, specs: Specs): Workload {
  const desired = object.spec?.suspend || object.status?.succeeded ? 0 : 1;
  const parent = object.metadata?.ownerReferences?.find(({ kind }) => kind === 'CronJob')?.name;
  return { ...workloadOf('Job', object, specs, { desired, updated: desired }), parent };
}

export function autoscalerOf(object: HorizontalPodAutoscaler): Autoscaler {
  const { kind = '', name = '' } = object.spec?.scaleTargetRef ?? {};
  const conditions = conditionsOf(object.status?.conditions);
  return { ...metaOf(object), target: { kind, name }, max: object.spec?.maxReplicas ?? 0, conditions };
}

/** The older and the newer API for events fill in different fields. */
export function eventOf(event: RawEvent): Event {
  const { kind = '', name = '', namespace = '', fieldPath = '' } = event.involvedObject;
  const first = timeOf(event.firstTimestamp) ?? timeOf(event.eventTime) ?? metaOf(event).createdAt;
  return {
    about: { kind, name, namespace },
    container: /\{(.+)\}/.exec(fieldPath)?.[1],
    reason: event.reason ?? '',
    message: clipped(event.message?.trim() ?? ''),
    count: event.series?.count ?? event.count ?? 1,
    first,
    last: timeOf(event.series?.lastObservedTime) ?? timeOf(event.lastTimestamp) ?? first,
  };
}
