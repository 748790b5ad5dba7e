import { POD_NAME, workloadOf } from '@inquest/catalogue';
import { escapeRegex } from '@inquest/quoting';
import { aggregate, duration, equals, matches, selector } from '../../promql/selector';
import { about, type Clues, type Recipe } from './clues';

const CRASHES =
  /^kube_pod_(init_)?container_status_(restarts_total|(waiting|terminated|last_terminated)_reason|last_terminated_exitcode)$|^container_oom_events_total$/;

async function workloadBehind({ source, grid }: Clues, pod: string, matchers: string[]): Promise<string> {
  const owners = `last_over_time(${selector('kube_pod_owner', matchers)}[${duration(grid.end - grid.start)}])`;
  const { owner_kind: kind = '', owner_name: name = '' } =
    (await source.api.instant(owners, grid.end))[0]?.labels ?? {};
  if (kind === 'ReplicaSet') return name.replace(/-[^-]+$/, '');
  return /^(StatefulSet|DaemonSet)$/.test(kind) ? name : workloadOf(pod);
}

export const crashLoop: Recipe<'crashLoop'> = {
  kind: 'crashLoop',
  reads: ({ metric }) => CRASHES.test(metric),
  hint: /[Cc]rash|[Rr]estart|OOM|Oom/,
  pointers: /pod/,
  // The rule waits a quarter of an hour, and a leak takes a while to reach the limit.
  lookBack: 2 * 3600,
  async queries(clues) {
    const { source, labels, grid } = clues;
    const { conventions, scope } = source;
    const [podLabel = 'pod', namespaceLabel = 'namespace'] = (['pod', 'namespace'] as const).map((meaning) =>
      conventions.labelFor(meaning, labels),
    );
    const pod = labels[podLabel];
    const namespace = labels[namespaceLabel];
    const inNamespace = about(clues, namespaceLabel);
    const workload = pod
      ? await workloadBehind(clues, pod, [...inNamespace, equals(podLabel, pod)])
      : (labels.deployment ?? labels.statefulset ?? labels.daemonset);
    // All of the workload's pods, since those before a rollout show what was normal.
    const pods = (label: string): string[] =>
      workload ? [matches(label, `${escapeRegex(workload)}(?:${POD_NAME})?|${escapeRegex(pod ?? workload)}`)] : [];
    const ofPods = [...inNamespace, ...pods(podLabel)];
    const ofSets = [...inNamespace, ...(workload ? [matches('replicaset', `${escapeRegex(workload)}-[^-]+`)] : [])];
    const place = [...conventions.namesOf('cluster'), namespaceLabel];
    const perContainer = (inner: string, ...also: string[]): string =>
      aggregate(
        'max',
        [...place, podLabel, ...conventions.present(['exported_container', 'container']), ...also],
        inner,
      );
    const status = (name: string): string =>
      `${selector(`kube_pod_container_status_${name}`, ofPods)} or ${selector(`kube_pod_init_container_status_${name}`, ofPods)}`;
    // cAdvisor's labels are never renamed.
    const ofContainers = [
      ...scope,
      ...(namespace ? [equals('namespace', namespace)] : []),
      ...pods('pod'),
      'container!=""',
    ];
    const used = selector('container_memory_working_set_bytes', ofContainers);
    return {
      restarts: perContainer(status('restarts_total')),
      reasons: perContainer(`(${status('last_terminated_reason')}) == 1`, 'reason'),
      exitCodes: perContainer(selector('kube_pod_container_status_last_terminated_exitcode', ofPods)),
      memory: aggregate(
        'max',
        [...conventions.namesOf('cluster'), 'namespace', 'pod', 'container'],
        `max_over_time(${used}[${duration(grid.step + grid.interval)}])`,
      ),
      limits: [
        perContainer(selector('kube_pod_container_resource_limits', [...ofPods, 'resource="memory"'])),
        perContainer(`${selector('container_spec_memory_limit_bytes', ofContainers)} > 0`),
      ].join(' or '),
      images: perContainer(selector('kube_pod_container_info', ofPods), 'image'),
      owners: aggregate('max', [...place, podLabel, 'owner_kind', 'owner_name'], selector('kube_pod_owner', ofPods)),
      setOwners: aggregate('max', [...place, 'replicaset', 'owner_name'], selector('kube_replicaset_owner', ofSets)),
      rollouts: aggregate('max', [...place, 'replicaset'], selector('kube_replicaset_created', ofSets)),
    };
  },
};
