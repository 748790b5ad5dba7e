// Time and memory of a diagnosis of a whole cluster, from a real API server, beside only listing and parsing its pods.
// Usage: cluster-scale [PODS]
import { startInquest, startKubernetes, type KubernetesServer, type Manifest } from '@inquest/testing';
import { peakMemoryOf } from './intake/meters';

const REPLICAS = 10;
const WORKLOADS_PER_NAMESPACE = 25;
const NODES = 100;
const RUNS = 3;

function podSpecOf(index: number): object {
  const callee = `app-${index - (index % WORKLOADS_PER_NAMESPACE)}`;
  const env = [
    { name: 'BACKEND_URL', value: `http://${callee}` },
    ...Array.from({ length: 20 }, (_, each) => ({ name: `SETTING_${each}`, value: `value ${index} ${each}` })),
  ];
  const probe = { httpGet: { path: '/health', port: 8080 } };
  const resources = { requests: { cpu: '100m', memory: '128Mi' }, limits: { memory: '256Mi' } };
  const ports = [{ containerPort: 8080 }];
  return {
    containers: [
      { name: 'app', image: `app-${index}:1`, env, ports, resources, readinessProbe: probe, livenessProbe: probe },
    ],
  };
}

/** One workload with its pods. Those of the first cannot pull their image. */
async function addWorkload(cluster: KubernetesServer, index: number): Promise<void> {
  const name = `app-${index}`;
  const namespace = `team-${Math.floor(index / WORKLOADS_PER_NAMESPACE)}`;
  const labels = { app: name, 'pod-template-hash': '5f6d7c8b9d' };
  const spec = {
    replicas: REPLICAS,
    selector: { matchLabels: labels },
    template: { metadata: { labels }, spec: podSpecOf(index) },
  };
  const metadataOf = (own: string, kind: string, owner: string): Manifest['metadata'] => ({
    name: own,
    namespace,
    labels,
    ownerReferences: [{ apiVersion: 'apps/v1', kind, name: owner, uid: owner }],
  });
  const set = `${name}-5f6d7c8b9d`;
  await cluster.create({ apiVersion: 'apps/v1', kind: 'Deployment', metadata: { name, namespace }, spec });
  await cluster.patch(`/apis/apps/v1/namespaces/${namespace}/deployments/${name}/status`, {
    status: { observedGeneration: 1 },
  });
  await cluster.create({
    apiVersion: 'apps/v1',
    kind: 'ReplicaSet',
    metadata: metadataOf(set, 'Deployment', name),
    spec,
  });
  const ports = [{ port: 80, targetPort: 8080 }];
  await cluster.create({
    apiVersion: 'v1',
    kind: 'Service',
    metadata: { name, namespace },
    spec: { selector: { app: name }, ports },
  });
  const ready = index > 0;
  const state = ready
    ? { running: { startedAt: new Date() } }
    : { waiting: { reason: 'ErrImagePull', message: 'manifest unknown' } };
  const status = {
    phase: ready ? 'Running' : 'Pending',
    conditions: [{ type: 'Ready', status: ready ? 'True' : 'False' }],
    containerStatuses: [{ name: 'app', image: name, ready, restartCount: 0, state }],
  };
  const addPod = async (replica: number): Promise<void> => {
    const metadata = metadataOf(`${set}-${replica}`, 'ReplicaSet', set);
    const nodeName = `node-${(index + replica) % NODES}`;
    await cluster.create({ apiVersion: 'v1', kind: 'Pod', metadata, spec: { ...podSpecOf(index), nodeName } });
    await cluster.patch(`/api/v1/namespaces/${namespace}/pods/${set}-${replica}/status`, { status });
  };
  await Promise.all(Array.from({ length: REPLICAS }, (_, replica) => addPod(replica)));
}

async function fill(cluster: KubernetesServer, pods: number): Promise<void> {
  // The API server fetches logs from a node's address. These nodes have none, so it answers that logs are unavailable.
  for (let node = 0; node < NODES; node++) {
    const status = { conditions: [{ type: 'Ready', status: 'True' }] };
    await cluster.create({ apiVersion: 'v1', kind: 'Node', metadata: { name: `node-${node}` }, status });
  }
  for (let index = 0; index < pods / REPLICAS; index++) {
    if (index % WORKLOADS_PER_NAMESPACE === 0)
      await cluster.create({
        apiVersion: 'v1',
        kind: 'Namespace',
        metadata: { name: `team-${index / WORKLOADS_PER_NAMESPACE}` },
      });
    await addWorkload(cluster, index);
  }
}

async function seconds(work: () => Promise<unknown>): Promise<string> {
  const start = performance.now();
  await work();
  return ((performance.now() - start) / 1000).toFixed(2);
}

async function main(): Promise<void> {
  const pods = Number(process.argv[2] ?? 5000);
  const [cluster, inquest] = await Promise.all([startKubernetes(), startInquest()]);
  try {
    await fill(cluster, pods);
    const { client } = inquest;
    const credentials = { bearerToken: cluster.adminToken };
    await client.createConnection({
      name: 'Cluster',
      kind: 'kubernetes',
      url: cluster.url,
      ca: cluster.ca,
      credentials,
    });
    const before = await peakMemoryOf(inquest);
    const rows = [];
    for (let run = 0; run < RUNS; run++) {
      const floor = await seconds(() => cluster.admin.json('/api/v1/pods', { maxBytes: 2 ** 30, timeoutMs: 60_000 }));
      let said: string | null = null;
      const diagnosis = await seconds(async () => {
        const { id } = await client.startDiagnostic({ query: 'What is broken?', useModel: false });
        said = (await client.waitForDiagnostic(id)).headline;
      });
      rows.push({
        pods,
        'diagnosis, s': diagnosis,
        'listing the pods, s': floor,
        'peak MB': await peakMemoryOf(inquest),
        said,
      });
    }
    console.table(rows);
    console.log(`Before the first diagnosis, the peak was ${before} MB.`);
  } finally {
    await Promise.all([inquest.stop(), cluster.stop()]);
  }
}

void main();
