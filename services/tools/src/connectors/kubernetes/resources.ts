export interface Resource {
  plural: string;
  /** It is written as in a manifest, such as `apps/v1`. */
  apiVersion: string;
  kind: string;
  namespaced: boolean;
}

const inGroup = (
  apiVersion: string,
  namespaced: boolean,
  kinds: Record<string, [plural: string, ...shortNames: string[]]>,
): (Resource & { names: string[] })[] =>
  Object.entries(kinds).map(([kind, names]) => ({
    plural: names[0],
    apiVersion,
    kind,
    namespaced,
    names: [kind.toLowerCase(), ...names],
  }));

/** Only the survey reads these two, and it keeps no value of a ConfigMap. */
export const CONFIG_MAPS: Resource = { plural: 'configmaps', apiVersion: 'v1', kind: 'ConfigMap', namespaced: true };
export const LEASES: Resource = {
  plural: 'leases',
  apiVersion: 'coordination.k8s.io/v1',
  kind: 'Lease',
  namespaced: true,
};

/**
 * `get` and `describe` can show only these, whatever the credentials allow. Secrets and ConfigMaps are left out on
 * purpose.
 */
export const RESOURCES = [
  ...inGroup('v1', true, {
    Pod: ['pods', 'po'],
    Event: ['events', 'ev'],
    Service: ['services', 'svc'],
    Endpoints: ['endpoints', 'ep'],
    PersistentVolumeClaim: ['persistentvolumeclaims', 'pvc'],
    ResourceQuota: ['resourcequotas', 'quota'],
    LimitRange: ['limitranges', 'limits'],
    ServiceAccount: ['serviceaccounts', 'sa'],
  }),
  ...inGroup('v1', false, {
    Node: ['nodes', 'no'],
    Namespace: ['namespaces', 'ns'],
    PersistentVolume: ['persistentvolumes', 'pv'],
  }),
  ...inGroup('apps/v1', true, {
    Deployment: ['deployments', 'deploy'],
    ReplicaSet: ['replicasets', 'rs'],
    StatefulSet: ['statefulsets', 'sts'],
    DaemonSet: ['daemonsets', 'ds'],
    ControllerRevision: ['controllerrevisions'],
  }),
  ...inGroup('batch/v1', true, { Job: ['jobs'], CronJob: ['cronjobs', 'cj'] }),
  // In v1 its conditions, and every metric but CPU, are squeezed into annotations.
  ...inGroup('autoscaling/v2', true, { HorizontalPodAutoscaler: ['horizontalpodautoscalers', 'hpa'] }),
  ...inGroup('networking.k8s.io/v1', true, {
    Ingress: ['ingresses', 'ing'],
    NetworkPolicy: ['networkpolicies', 'netpol'],
  }),
  ...inGroup('discovery.k8s.io/v1', true, { EndpointSlice: ['endpointslices'] }),
  ...inGroup('storage.k8s.io/v1', false, { StorageClass: ['storageclasses', 'sc'] }),
  ...inGroup('policy/v1', true, { PodDisruptionBudget: ['poddisruptionbudgets', 'pdb'] }),
];

/** Finds a resource by any name that kubectl accepts, such as `po`, `pod` or `deployments.apps`. */
export function resourceNamed(name: string): Resource {
  const withoutGroup = name.toLowerCase().replace(/\..*/s, '');
  const resource = RESOURCES.find(({ names }) => names.includes(withoutGroup));
  if (resource) return resource;
  throw new Error(`Inquest does not read ${name}. It reads ${RESOURCES.map(({ plural }) => plural).join(', ')}.`);
}

export function pathOf({ apiVersion, plural, namespaced }: Resource, namespace?: string, name?: string): string {
  const place = namespaced && namespace ? ['namespaces', namespace] : [];
  const segments = [
    apiVersion === 'v1' ? 'api' : 'apis',
    ...apiVersion.split('/'),
    ...place,
    plural,
    ...(name ? [name] : []),
  ];
  return `/${segments.map(encodeURIComponent).join('/')}`;
}
