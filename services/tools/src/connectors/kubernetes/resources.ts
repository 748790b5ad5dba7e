export interface Resource {
  plural: string;
  /** Empty for the core group. */
  group: string;
  kind: string;
  namespaced: boolean;
}

const inGroup = (
  group: string,
  namespaced: boolean,
  kinds: Record<string, string[]>,
): (Resource & { names: string[] })[] =>
  Object.entries(kinds).map(([kind, names]) => ({
    plural: names[0]!,
    group,
    kind,
    namespaced,
    names: [kind.toLowerCase(), ...names],
  }));

/** All that can be read, whatever the credentials allow. Secrets are absent, and so are ConfigMaps, which hold environment values. */
export const RESOURCES = [
  ...inGroup('', true, {
    Pod: ['pods', 'po'],
    Event: ['events', 'ev'],
    Service: ['services', 'svc'],
    Endpoints: ['endpoints', 'ep'],
    PersistentVolumeClaim: ['persistentvolumeclaims', 'pvc'],
    ResourceQuota: ['resourcequotas', 'quota'],
  }),
  ...inGroup('', false, {
    Node: ['nodes', 'no'],
    Namespace: ['namespaces', 'ns'],
    PersistentVolume: ['persistentvolumes', 'pv'],
  }),
  ...inGroup('apps', true, {
    Deployment: ['deployments', 'deploy'],
    ReplicaSet: ['replicasets', 'rs'],
    StatefulSet: ['statefulsets', 'sts'],
    DaemonSet: ['daemonsets', 'ds'],
    ControllerRevision: ['controllerrevisions'],
  }),
  ...inGroup('batch', true, { Job: ['jobs'], CronJob: ['cronjobs', 'cj'] }),
  ...inGroup('autoscaling', true, { HorizontalPodAutoscaler: ['horizontalpodautoscalers', 'hpa'] }),
  ...inGroup('networking.k8s.io', true, { Ingress: ['ingresses', 'ing'] }),
  ...inGroup('policy', true, { PodDisruptionBudget: ['poddisruptionbudgets', 'pdb'] }),
];

/** By any name that kubectl takes, such as `po`, `pod` or `deployments.apps`. */
export function resourceNamed(name: string): Resource {
  const resource = RESOURCES.find(({ names }) => names.includes(name.toLowerCase().split('.')[0]!));
  if (resource) return resource;
  throw new Error(`Inquest does not read ${name}. It reads ${RESOURCES.map(({ plural }) => plural).join(', ')}.`);
}

export function pathOf({ group, plural, namespaced }: Resource, namespace?: string, name?: string): string {
  const place = namespaced && namespace ? ['namespaces', namespace] : [];
  const segments = [...(group ? ['apis', group] : ['api']), 'v1', ...place, plural, ...(name ? [name] : [])];
  return `/${segments.map(encodeURIComponent).join('/')}`;
}
