import { readFileSync } from 'node:fs';
import { createServer } from 'node:https';
import { once } from 'node:events';
import { parseAllDocuments } from 'yaml';
import {
  eventually,
  makeCertificate,
  ROOT,
  startInquest,
  startKubernetes,
  subjectAt,
  toolStep,
} from '@inquest/testing';
import { RESOURCES } from './resources';

const POD = 'cart-7d9f8b6c5d-x2k4q';
const ENV_VALUE = 'an-ordinary-looking-value';
const COMMIT = '1a2b3c4d'.repeat(5);
let inquest, cluster, kubelet, id, credentials;

const create = (path, json) => cluster.admin.json(path, { json });
const setStatus = (path, status) => cluster.patch(`${path}/status`, { status });
const ownedBy = (kind, name) => [{ apiVersion: 'apps/v1', kind, name, uid: name }];
const specOf = (image) => ({
  containers: [
    { name: 'app', image, env: [{ name: 'GREETING', value: ENV_VALUE }], args: ['--password', 'planted-2'] },
  ],
});
const alert = { labels: { alertname: 'KubePodCrashLooping', namespace: 'shop', pod: POD }, annotations: {} };
const call = (tool, args = {}, about = alert) =>
  inquest.call('callTool', toolStep(id, tool, args, subjectAt(Date.now() + 1000, { alert: about })));

const deployment = (namespace, name, spec) => ({
  apiVersion: 'apps/v1',
  kind: 'Deployment',
  metadata: { namespace, name },
  spec: { selector: { matchLabels: { app: name } }, template: { metadata: { labels: { app: name } }, spec } },
});

/** Its definition takes any fields, so the object is only as true as the project's documentation of it. */
async function createCustom(group, kind, fields, namespace = 'shop') {
  const plural = `${kind.toLowerCase()}s`;
  const schema = { openAPIV3Schema: { type: 'object', 'x-kubernetes-preserve-unknown-fields': true } };
  await cluster.create({
    apiVersion: 'apiextensions.k8s.io/v1',
    kind: 'CustomResourceDefinition',
    metadata: { name: `${plural}.${group}`, annotations: { 'api-approved.kubernetes.io': 'unapproved, for a test' } },
    spec: {
      group,
      scope: 'Namespaced',
      names: { kind, plural },
      versions: [{ name: 'v1', served: true, storage: true, schema }],
    },
  });
  const object = { apiVersion: `${group}/v1`, kind, metadata: { namespace, name: 'shop' }, ...fields };
  await eventually(() => cluster.create(object).catch(() => false));
  await eventually(async () => (await cluster.admin.request('/apis')).text.includes(group));
}

async function applyManifest() {
  const paths = {
    Namespace: '/api/v1/namespaces',
    ServiceAccount: '/api/v1/namespaces/inquest/serviceaccounts',
    ClusterRole: '/apis/rbac.authorization.k8s.io/v1/clusterroles',
    ClusterRoleBinding: '/apis/rbac.authorization.k8s.io/v1/clusterrolebindings',
  };
  for (const document of parseAllDocuments(readFileSync(`${ROOT}/infra/kubernetes/read-only-rbac.yaml`, 'utf8')))
    await create(paths[document.get('kind')], document.toJS());
  return (await create(`${paths.ServiceAccount}/inquest-reader/token`, { spec: {} })).status.token;
}

async function breakTheShop() {
  await create('/api/v1/nodes', { metadata: { name: 'worker' } });
  const daemonEndpoints = { kubeletEndpoint: { Port: kubelet.address().port } };
  await setStatus('/api/v1/nodes/worker', {
    addresses: [{ type: 'InternalIP', address: '127.0.0.1' }],
    daemonEndpoints,
  });
  await create('/api/v1/namespaces', { metadata: { name: 'shop' } });
  await cluster.create(deployment('shop', 'cart', specOf('cart:2')));
  for (const [revision, hash] of ['5c6b7d8f9c', '7d9f8b6c5d'].entries()) {
    const labels = { app: 'cart', 'pod-template-hash': hash };
    const spec = {
      selector: { matchLabels: labels },
      template: { metadata: { labels }, spec: specOf(`cart:${revision + 1}`) },
    };
    const annotations = {
      'deployment.kubernetes.io/revision': `${revision + 1}`,
      'kubectl.kubernetes.io/last-applied-configuration': JSON.stringify(spec),
    };
    await create('/apis/apps/v1/namespaces/shop/replicasets', {
      metadata: { name: `cart-${hash}`, annotations, ownerReferences: ownedBy('Deployment', 'cart') },
      spec,
    });
  }
  const pods = '/api/v1/namespaces/shop/pods';
  const metadata = {
    name: POD,
    labels: { app: 'cart', 'pod-template-hash': '7d9f8b6c5d' },
    ownerReferences: ownedBy('ReplicaSet', 'cart-7d9f8b6c5d'),
  };
  await create(pods, { metadata, spec: { ...specOf('cart:2'), nodeName: 'worker' } });
  const lastState = { terminated: { reason: 'OOMKilled', exitCode: 137, finishedAt: new Date() } };
  const container = {
    name: 'app',
    image: 'cart:2',
    ready: false,
    restartCount: 4,
    state: { waiting: { reason: 'CrashLoopBackOff' } },
    lastState,
  };
  await setStatus(`${pods}/${POD}`, { phase: 'Running', containerStatuses: [container] });
  // More than a page of them, and the one that matters last.
  const warn = (name, pod, reason) =>
    create('/api/v1/namespaces/shop/events', {
      metadata: { name },
      type: 'Warning',
      reason,
      message: 'see the pod',
      involvedObject: { kind: 'Pod', namespace: 'shop', name: pod },
    });
  for (let batch = 0; batch < 13; batch++)
    await Promise.all(Array.from({ length: 20 }, (_, index) => warn(`a-${batch}-${index}`, 'gone', 'Noise')));
  await warn('z', POD, 'BackOff');
}

function answerAsKubelet({ url }, response) {
  const previous = url.includes('previous=true');
  if (url.includes('/unpulled/'))
    return response.writeHead(400).end('container "app" in pod "unpulled" is waiting to start: image can\'t be pulled');
  if (url.includes('/ended/') && previous) return response.end('unable to retrieve container logs for containerd://1');
  response.end(`${new Date().toISOString()} ${previous || url.includes('/ended/') ? 'heap is full' : 'starting'}\n`);
}

beforeAll(async () => {
  [inquest, cluster] = await Promise.all([startInquest(), startKubernetes()]);
  // The API server fetches logs from the node.
  kubelet = createServer(await makeCertificate('worker'), answerAsKubelet).listen(0, '127.0.0.1');
  await once(kubelet, 'listening');
  credentials = { bearerToken: await applyManifest() };
  await breakTheShop();
  ({ id } = await inquest.client.createConnection({
    name: 'cluster',
    kind: 'kubernetes',
    url: cluster.url,
    ca: cluster.ca,
    credentials,
  }));
  await eventually(async () => (await inquest.client.testConnection({ id })).ok);
}, 600_000);
afterAll(() => Promise.all([inquest.stop(), cluster.stop(), kubelet.close()]));

it('reads pod states, restarts, last lines, rollouts and every page of events', async () => {
  const { excerpt, link } = await call('survey_cluster');
  expect(link).toMatch(/^https:.*\/api\/v1\/namespaces\/shop\/pods$/);
  expect(excerpt).toContain(
    `shop/${POD}: not ready, app is waiting: CrashLoopBackOff, app restarts 4, last ended OOMKilled (exit code 137)`,
  );
  expect(excerpt).toContain('Deployment shop/cart, revision 2: image: cart:1 → cart:2');
  expect(excerpt).toContain('Events: 261.');
  expect(excerpt).toContain('heap is full');
});

it('explains a crash loop from the cluster alone, with no model', async () => {
  const { id: diagnosticId } = await inquest.client.startDiagnostic({
    alert: { ...alert, startsAt: new Date().toISOString() },
  });
  const { verdict, suspects, analysis } = await inquest.client.waitForDiagnostic(diagnosticId);
  expect([verdict, suspects[0].name, suspects[0].fault]).toEqual(['root_cause', 'cart', 'memory']);
  expect(analysis.changes).toContainEqual(expect.objectContaining({ service: 'cart', kind: 'rollout' }));
});

it('answers get, describe and logs as kubectl would', async () => {
  expect((await call('get', { resource: 'po', selector: 'app=cart' })).excerpt).toContain(
    `shop | ${POD} | 0/1 | CrashLoopBackOff`,
  );
  expect((await call('describe', { resource: 'pod', name: POD })).excerpt).toContain('BackOff Pod/');
  expect((await call('logs', { pod: POD })).excerpt).toContain('starting');
  expect((await call('logs', { pod: POD, previous: true })).excerpt).toContain('heap is full');
  for (const [tool, args] of [
    ['get', { resource: 'pods', name: 'absent' }],
    ['describe', { resource: 'pods', name: 'absent' }],
    ['logs', { pod: 'absent' }],
  ])
    expect((await call(tool, args)).status).toBe('empty');
});

it('says why pods cannot start, and reads the container that ended last', async () => {
  await create('/api/v1/namespaces', { metadata: { name: 'lab' } });
  const terminated = { reason: 'Error', exitCode: 1, finishedAt: new Date() };
  const running = (state, lastState?) => ({
    containerStatuses: [{ name: 'app', image: 'lab', ready: false, restartCount: 1, state, lastState }],
  });
  const statuses = {
    unplaced: { conditions: [{ type: 'PodScheduled', status: 'False', reason: 'Unschedulable', message: 'no CPU' }] },
    unpulled: running({ waiting: { reason: 'ErrImagePull', message: 'manifest unknown' } }),
    ended: running({ terminated }, { terminated }),
    replaced: running({ terminated: { ...terminated, exitCode: 143 } }),
  };
  const pods = '/api/v1/namespaces/lab/pods';
  for (const [name, status] of Object.entries(statuses)) {
    await create(pods, {
      metadata: { name },
      spec: { ...specOf('lab'), ...(name !== 'unplaced' && { nodeName: 'worker' }) },
    });
    await setStatus(`${pods}/${name}`, status);
  }
  await cluster.admin.json(`${pods}/replaced`, { method: 'DELETE' });

  const about = { labels: { namespace: 'lab' }, annotations: {} };
  const { excerpt } = await call('survey_cluster', {}, about);
  expect(excerpt).toContain('lab/unplaced: Pending, no CPU');
  expect(excerpt).toContain('app is waiting: ErrImagePull');
  expect(excerpt).toMatch(/ended, the ended run of app:\n.* heap is full/);
  expect(excerpt).toContain('lab/replaced: being deleted');
  expect(excerpt).not.toContain('exit code 143');
  expect((await call('logs', { pod: 'ended', previous: true }, about)).error).toContain('no longer has');
  expect((await call('logs', { pod: 'unpulled' }, about)).note).toBe(
    "The container is waiting to start: image can't be pulled.",
  );
});

it('lists past the first page, and shows why an autoscaler does not scale', async () => {
  expect((await call('get', { resource: 'events' })).truncated).toBe(false);
  const path = '/apis/autoscaling/v2/namespaces/shop/horizontalpodautoscalers';
  const scaleTargetRef = { apiVersion: 'apps/v1', kind: 'Deployment', name: 'cart' };
  await create(path, { metadata: { name: 'cart' }, spec: { scaleTargetRef, maxReplicas: 2 } });
  const conditions = [{ type: 'ScalingLimited', status: 'True', reason: 'TooManyReplicas' }];
  await setStatus(`${path}/cart`, { desiredReplicas: 2, conditions });
  expect((await call('describe', { resource: 'hpa', name: 'cart' })).excerpt).toContain('TooManyReplicas');
});

it.each([
  [
    'argoproj.io',
    'Application',
    'Argo CD shop @ 1a2b3c4',
    { resources: [{ kind: 'Deployment', namespace: 'shop', name: 'cart' }], history: [{ revision: COMMIT }] },
  ],
  [
    'kustomize.toolkit.fluxcd.io',
    'Kustomization',
    'Flux shop @ main@1a2b3c4',
    { inventory: { entries: [{ id: 'shop_cart_apps_Deployment' }] }, lastAppliedRevision: `main@sha1:${COMMIT}` },
  ],
])('names the commit of a rollout, from %s', async (group, kind, origin, status) => {
  await createCustom(group, kind, { status });
  await eventually(async () => (await call('survey_cluster')).excerpt.includes(`cart:1 → cart:2 (${origin})`));
});

it("follows a Gateway's route, and names what it may not read", async () => {
  await create('/api/v1/namespaces', { metadata: { name: 'edge' } });
  await cluster.create(
    deployment('edge', 'door', {
      containers: [{ name: 'app', image: 'door', envFrom: [{ configMapRef: { name: 'door' } }] }],
    }),
  );
  await createCustom(
    'gateway.networking.k8s.io',
    'HTTPRoute',
    { spec: { rules: [{ backendRefs: [{ name: 'absent', port: 80 }] }] } },
    'edge',
  );
  const { id: diagnosticId } = await inquest.client.startDiagnostic({ query: 'Why is nothing served in edge?' });
  const { suspects, report } = await inquest.client.waitForDiagnostic(diagnosticId);
  expect(suspects[0]).toMatchObject({ kind: 'route', cause: 'kubernetes.route_no_service' });
  expect(report.markdown).toContain('is not allowed to read configmaps');
});

it('never reads a Secret or the value of a variable', async () => {
  for (const resource of ['secrets', 'cm']) expect((await call('get', { resource })).error).toContain('does not read');
  expect((await call('describe', { resource: 'pods', name: '../secrets/db' })).error).toContain('Wrong arguments');
  for (const args of [
    { resource: 'pod', name: POD },
    { resource: 'rs', name: 'cart-7d9f8b6c5d' },
  ])
    expect((await call('describe', args)).excerpt).toContain('name: GREETING');
  expect(JSON.stringify(await inquest.sql('SELECT text FROM tool_results'))).not.toMatch(
    new RegExp(`${ENV_VALUE}|planted-2`),
  );
});

it('has a manifest that allows all that it reads, and no Secret or write', async () => {
  for (const { plural } of RESOURCES)
    expect([plural, (await call('get', { resource: plural })).error]).toEqual([plural, undefined]);
  const user = 'system:serviceaccount:inquest:inquest-reader';
  for (const resourceAttributes of [
    { verb: 'get', resource: 'secrets' },
    { verb: 'list', resource: 'configmaps' },
    { verb: 'delete', resource: 'pods' },
  ]) {
    const review = await create('/apis/authorization.k8s.io/v1/subjectaccessreviews', {
      spec: { user, resourceAttributes },
    });
    expect(review.status.allowed).toBe(false);
  }
});

it('names what is wrong with a connection', async () => {
  const test = async (fields) =>
    (await inquest.client.testConnectionDraft({ kind: 'kubernetes', url: cluster.url, ...fields })).message;
  expect(await test({ credentials })).toContain('unknown CA');
  expect(await test({ ca: cluster.ca, credentials: { bearerToken: 'not-a-token' } })).toContain(
    'credentials are missing or wrong',
  );
  expect(await test({ ca: cluster.ca })).toContain('cannot list resource');
});

it('gives the system page its workloads, with no alert', async () => {
  await inquest.client.refreshSystem();
  await eventually(async () => (await inquest.client.listBlindSpots()).refreshedAt);
  const { entities, edges, refreshError } = await inquest.client.getSystemMap();
  expect(refreshError).toBeNull();
  const inShop = entities.filter(({ labels }) => labels.namespace === 'shop').map(({ id }) => id);
  const { fromId } = edges.find((edge) => edge.relation === 'runs_on' && inShop.includes(edge.fromId));
  expect((await inquest.client.getSystemEntity({ id: fromId })).reads).toMatchObject([{ by: 'objects' }]);
});
