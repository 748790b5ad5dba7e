import { randomBytes } from 'node:crypto';
import { copyFileSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { parse, parseAllDocuments } from 'yaml';
import { createClient } from '@inquest/client';
import { SERVICES } from '@inquest/contracts';
import { SETTINGS } from '@inquest/runtime';
import { CLI, freePort, requirePrograms, ROOT, run, startServer, TestStores } from '@inquest/testing';

const secret = () => randomBytes(32).toString('hex');
const secrets = { INQUEST_SECRET_KEY: secret(), INQUEST_ADMIN_KEY: secret() };
const chart = join(ROOT, 'infra/chart');
const chartValues = ['--set', 'image.repository=example.com/inquest,existingSecret=inquest,ingress.host=example.com'];

async function composeConfig(env, envFile = '') {
  const { dockerCompose } = await requirePrograms('dockerCompose');
  const folder = mkdtempSync(join(tmpdir(), 'inquest-compose-'));
  copyFileSync(join(ROOT, 'docker-compose.yml'), join(folder, 'docker-compose.yml'));
  writeFileSync(join(folder, '.env'), envFile);
  const args = ['-f', join(folder, 'docker-compose.yml'), 'config', '--format', 'json'];
  const config = run(dockerCompose, args, { env: { PATH: process.env.PATH, ...env } });
  return JSON.parse(await config.finally(() => rmSync(folder, { recursive: true })));
}

async function composeContainers() {
  const { services } = await composeConfig({ ...secrets, POSTGRES_PASSWORD: secret(), REDIS_PASSWORD: secret() });
  return Object.values(services)
    .filter(({ image }) => image.startsWith('inquest'))
    .map(({ command, environment, healthcheck }) => ({
      args: command,
      env: Object.fromEntries(Object.entries(environment).filter(([, value]) => value !== null)),
      check: healthcheck.test.slice(2),
    }));
}

async function chartContainers() {
  const { helm } = await requirePrograms('helm');
  await run(helm, ['lint', '--strict', chart, ...chartValues]);
  return parseAllDocuments(await run(helm, ['template', 'inquest', chart, ...chartValues]))
    .map((document) => document.toJS())
    .filter(({ kind }) => kind === 'Deployment')
    .map(({ spec }) => spec.template.spec.containers[0])
    .map(({ name, args, env }) => ({
      args,
      env: { ...secrets, ...Object.fromEntries(env.map(({ name, value }) => [name, value ?? '127.0.0.1'])) },
      check: ['health', name],
    }));
}

/** Only addresses differ: a container has a network of its own, and these processes share loopback. */
async function onLoopback(env, stores) {
  const own = {};
  for (const name of ['INQUEST_HOST', 'INQUEST_RPC_HOST', 'INQUEST_METRICS_HOST'])
    if (env[name]) own[name] = '127.0.0.1';
  for (const name of ['INQUEST_PORT', 'INQUEST_RPC_PORT', 'INQUEST_METRICS_PORT'])
    if (env[name]) own[name] = String(await freePort());
  return { ...env, ...own, ...stores.env };
}

it.each([
  ['docker-compose.yml', composeContainers],
  ['the Helm chart', chartContainers],
])('diagnoses an alert with the commands and settings of %s, each as a process', async (_, containersOf) => {
  const containers = await containersOf();
  expect(containers.map(({ args }) => args[1]).sort()).toEqual([...SERVICES].sort());
  const stores = await TestStores.create();
  const logs = mkdtempSync(join(tmpdir(), 'inquest-deployment-'));
  const running = new Map();
  try {
    for (const { args, check, env: given } of containers) {
      const env = await onLoopback(given, stores);
      const server = await startServer({
        title: args[1],
        command: process.execPath,
        args: [CLI, ...args],
        env,
        logFile: join(logs, args[1]),
        isReady: () => run(process.execPath, [CLI, ...check], { env }).then(() => true),
      });
      running.set(args[1], { server, env });
      const metrics = await (await fetch(`http://127.0.0.1:${env.INQUEST_METRICS_PORT}/metrics`)).text();
      expect(metrics).toContain(`inquest_replicas{service="${args[1]}"} 1`);
    }
    const url = `http://127.0.0.1:${running.get('gateway').env.INQUEST_PORT}`;
    const client = createClient({ url, apiKey: secrets.INQUEST_ADMIN_KEY });
    const { id } = await client.startDiagnostic({
      alert: { labels: { alertname: 'DiskFull' }, annotations: {}, startsAt: new Date().toISOString() },
    });
    // With no data source it cannot succeed, but its report has been through every service that a diagnosis needs.
    expect(await client.waitForDiagnostic(id)).toMatchObject({
      status: 'failed',
      report: { markdown: expect.stringContaining('DiskFull') },
    });
  } finally {
    await Promise.all([...running.values()].map(({ server }) => server.stop()));
    await stores.drop();
    rmSync(logs, { recursive: true });
  }
});

it('has no default secret in either', async () => {
  await expect(composeConfig({})).rejects.toThrow(/required variable/);
  const { helm } = await requirePrograms('helm');
  await expect(run(helm, ['template', chart, '--set', 'image.repository=x'])).rejects.toThrow('Set existingSecret');
});

it("gives the chart's provisioning to the gateway alone", async () => {
  const { helm } = await requirePrograms('helm');
  const provisioning = { models: [{ name: 'main', apiKey: '${MODEL_KEY}' }] };
  const args = [
    'template',
    'inquest',
    chart,
    ...chartValues,
    '--set-json',
    `provisioning=${JSON.stringify(provisioning)}`,
  ];
  const objects = parseAllDocuments(await run(helm, args)).map((document) => document.toJS());
  const { metadata, data } = objects.find(({ kind }) => kind === 'ConfigMap');
  expect(parse(data['provisioning.yaml'])).toEqual(provisioning);
  const readers = objects
    .map(({ spec }) => spec?.template?.spec)
    .filter((pod) => pod?.volumes.some(({ configMap }) => configMap?.name === metadata.name));
  expect(readers.map(({ containers }) => containers[0].name)).toEqual(['gateway']);
});

it('connects the chart to its own cluster with one switch, and gives the token to the tools service alone', async () => {
  const { helm } = await requirePrograms('helm');
  const metrics = { name: 'Metrics', kind: 'prometheus', url: 'http://prometheus:9090' };
  const values = [
    '--set',
    'cluster.connect=true',
    '--set-json',
    `provisioning=${JSON.stringify({ connections: [metrics] })}`,
  ];
  const documentsIn = (text) => parseAllDocuments(text).map((document) => document.toJS());
  const objects = documentsIn(await run(helm, ['template', 'inquest', chart, ...chartValues, ...values]));
  const first = (kind, among = objects) => among.find((object) => object.kind === kind);

  const holders = objects
    .map(({ spec }) => spec?.template?.spec)
    .filter((pod) => pod && pod.automountServiceAccountToken !== false);
  const account = first('ServiceAccount').metadata.name;
  expect(holders.map((pod) => [pod.containers[0].name, pod.serviceAccountName])).toEqual([['tools', account]]);
  expect(first('ClusterRoleBinding')).toMatchObject({
    roleRef: { name: first('ClusterRole').metadata.name },
    subjects: [{ name: account }],
  });
  const manifest = documentsIn(readFileSync(join(chart, '../kubernetes/read-only-rbac.yaml'), 'utf8'));
  expect(first('ClusterRole').rules).toEqual(first('ClusterRole', manifest).rules);
  expect(parse(first('ConfigMap').data['provisioning.yaml']).connections).toEqual([
    metrics,
    { name: 'This cluster', kind: 'kubernetes', url: 'https://kubernetes.default.svc' },
  ]);
});

it('passes every setting through Compose, from the shell or from .env, except the addresses inside it', async () => {
  const inside = /^(DATABASE_URL|REDIS_URL|INQUEST_((RPC_|METRICS_)?(HOST|PORT)|RPC_ADVERTISE|CHECK_REPLIES))$/;
  const names = [...Object.keys(SETTINGS).filter((name) => !inside.test(name)), 'HTTPS_PROXY', 'NODE_EXTRA_CA_CERTS'];
  const settings = Object.fromEntries(names.map((name) => [name, `my-${name}`]));
  const passwords = { POSTGRES_PASSWORD: 'a', REDIS_PASSWORD: 'b' };
  expect((await composeConfig({ ...settings, ...passwords })).services.gateway.environment).toMatchObject(settings);

  const inFile = { ...settings, ...passwords, MODEL_KEY: 'for-provisioning', INQUEST_PORT: '8080' };
  const lines = Object.entries(inFile).map(([name, value]) => `${name}=${value}`);
  const { gateway, tools } = (await composeConfig({}, lines.join('\n'))).services;
  expect(gateway.environment).toMatchObject({ ...inFile, INQUEST_PORT: '7400' });
  expect(tools.environment).toMatchObject(settings);
});

it("gives the chart's volumes, settings and service account to every container, and migrates before any probe", async () => {
  const { helm } = await requirePrograms('helm');
  const values = {
    volumes: [{ name: 'ca', configMap: { name: 'rds-ca' } }],
    volumeMounts: [{ name: 'ca', mountPath: '/etc/ca', readOnly: true }],
    envFrom: [{ secretRef: { name: 'sso' } }],
    serviceAccount: { annotations: { 'eks.amazonaws.com/role-arn': 'arn:aws:iam::1:role/inquest' } },
    podLabels: { 'azure.workload.identity/use': true },
    podAnnotations: { team: 'sre: core' },
    tolerations: [{ key: 'tools', operator: 'Exists' }],
    cluster: { connect: true },
  };
  const given = Object.entries(values).flatMap(([name, value]) => ['--set-json', `${name}=${JSON.stringify(value)}`]);
  const objects = parseAllDocuments(await run(helm, ['template', 'inquest', chart, ...chartValues, ...given])).map(
    (document) => document.toJS(),
  );
  const accounts = objects.filter(({ kind }) => kind === 'ServiceAccount').map(({ metadata }) => metadata);
  const pods = objects.filter(({ kind }) => kind === 'Deployment').map(({ spec }) => spec.template);
  expect(pods).toHaveLength(SERVICES.length);
  for (const { metadata, spec } of pods) {
    expect(metadata).toMatchObject({
      labels: { 'azure.workload.identity/use': 'true' },
      annotations: values.podAnnotations,
    });
    expect(accounts.find(({ name }) => name === spec.serviceAccountName)).toMatchObject(values.serviceAccount);
    expect(spec.volumes).toContainEqual(values.volumes[0]);
    expect(spec.tolerations).toEqual(values.tolerations);
    expect(spec.initContainers.map(({ args }) => args)).toEqual([['migrate']]);
    for (const container of [...spec.initContainers, ...spec.containers]) {
      expect(container.volumeMounts).toContainEqual(values.volumeMounts[0]);
      expect(container.envFrom).toEqual([{ secretRef: { name: 'inquest' } }, ...values.envFrom]);
    }
  }
});
