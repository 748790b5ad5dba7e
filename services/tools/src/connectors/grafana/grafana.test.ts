import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { eventually, startGrafana, startInquest, startJaeger, startSlowBilling, toolStep } from '@inquest/testing';
import { changeOf } from './annotations';

const now = Math.floor(Date.now() / 1000);
const onset = (now - 600) * 1000;
const LATENCY =
  'sum by (service) (rate(http_server_request_duration_seconds_sum[2m])) / sum by (service) (rate(http_server_request_duration_seconds_count[2m]))';
const rule = {
  uid: 'web-slow',
  condition: 'C',
  for: '1m',
  data: [
    { refId: 'A', datasourceUid: 'metrics', relativeTimeRange: { from: 600, to: 0 }, model: { expr: LATENCY } },
    { refId: 'B', datasourceUid: '__expr__', model: { type: 'reduce', expression: 'A', reducer: 'last' } },
    {
      refId: 'C',
      datasourceUid: '__expr__',
      model: { type: 'threshold', expression: 'B', conditions: [{ evaluator: { type: 'gt', params: [0.5] } }] },
    },
  ],
};

describe('a provisioned Grafana', () => {
  let folder, incident, jaeger, contents, grafana, inquest, client, id;
  const connections = async () =>
    Object.fromEntries((await client.listConnections()).items.map((one) => [one.name, one]));

  beforeAll(async () => {
    const span = {
      traceId: 'a'.repeat(32),
      spanId: 'a'.repeat(16),
      service: 'web',
      name: '/',
      start: onset,
      duration: 9,
    };
    [incident, jaeger] = await Promise.all([startSlowBilling(now), startJaeger([span])]);
    contents = {
      token: 'glsa_first_1',
      dataSources: [
        { uid: 'metrics', name: 'Metrics', type: 'prometheus', url: incident.prometheus.url },
        { uid: 'traces', name: 'Traces', type: 'jaeger', url: jaeger.url },
        { uid: 'sql', name: 'Sales', type: 'mysql' },
      ],
      annotations: [
        { time: onset - 30_000, text: 'Version 42', tags: ['deploy', 'billing'] },
        { time: onset + 60_000, text: 'Looking into it', tags: ['web'] },
        { time: onset, text: 'Deploy watch: alerting', tags: ['orders'], alertId: 7 },
      ],
      rules: [rule],
    };
    grafana = await startGrafana(contents);
    folder = mkdtempSync(join(tmpdir(), 'inquest-grafana-'));
    const credentials = { bearerToken: contents.token };
    const file = {
      connections: [{ name: 'Main', kind: 'grafana', url: grafana.url, credentials, dataSources: ['metrics'] }],
      agents: [{ name: 'Careful', connections: ['Main / Metrics'] }],
    };
    writeFileSync(join(folder, 'inquest.yaml'), JSON.stringify(file));
    inquest = await startInquest({ env: { INQUEST_PROVISIONING: join(folder, 'inquest.yaml') } });
    client = inquest.client;
    await eventually(async () => (await client.listAgents()).items.some(({ name }) => name === 'Careful'));
    id = (await connections()).Main.id;
  }, 180_000);
  afterAll(async () => {
    await Promise.all([inquest, grafana, jaeger, incident.prometheus].map((server) => server?.stop()));
    rmSync(folder, { recursive: true });
  });

  it('is enough for a diagnosis, with the expression of its alert, its annotations and links into Explore', async () => {
    const context = { generatorURL: `${grafana.url}/alerting/grafana/web-slow/view?orgId=1` };
    const started = await client.startDiagnostic({ alert: { ...incident.alert, context } });
    const { partial, suspects, report } = await client.waitForDiagnostic(started.id);
    expect([partial, suspects[0].name]).toEqual([false, 'billing']);
    expect(report.markdown).toContain('Version 42');
    const { evidence } = await client.getEvidenceChain({ id: started.id });
    const of = (tool) => evidence.find(({ title }) => title.endsWith(tool));
    expect(of('list_annotations').excerpt).toContain('Annotations: 2. Changes among them: 1.');
    const { query, link } = of('explain_alert');
    expect(query).toBe(`(${LATENCY}) > 0.5`);
    expect(link.split('?')[0]).toBe(`${grafana.url}/explore`);
    expect(JSON.parse(new URL(link).searchParams.get('panes')).a).toMatchObject({
      datasource: 'metrics',
      queries: [{ expr: query }],
    });
  });

  it('changes nothing when one of the chosen data sources cannot be read', async () => {
    await expect(client.chooseDataSources({ id, uids: ['traces', 'sql'] })).rejects.toThrow('cannot read Sales');
    await expect(client.chooseDataSources({ id, uids: ['absent'] })).rejects.toThrow('lists no data source');
    expect(Object.keys(await connections()).sort()).toEqual(['Main', 'Main / Metrics']);
  });

  it('makes and deletes connections as they are ticked', async () => {
    const { items } = await client.chooseDataSources({ id, uids: ['traces'] });
    const all = await connections();
    expect(Object.keys(all).sort()).toEqual(['Main', 'Main / Traces']);
    expect(items.map(({ connectionId }) => connectionId)).toEqual([null, all['Main / Traces'].id, null]);
    const step = toolStep(all['Main / Traces'].id, 'search_traces', { service: 'web' });
    expect(await inquest.call('callTool', step)).toMatchObject({
      status: 'ok',
      link: expect.stringContaining('/explore?'),
    });
  });

  it('passes a new token on, and takes its connections with it when it is deleted', async () => {
    const traces = { id: (await connections())['Main / Traces'].id };
    contents.token = 'glsa_second_2';
    expect((await client.testConnection(traces)).ok).toBe(false);
    await expect(client.listDataSources({ id })).rejects.toThrow('credentials are missing or wrong');
    await client.updateConnection({ id, credentials: { bearerToken: contents.token } });
    expect((await client.testConnection(traces)).ok).toBe(true);
    await client.deleteConnection({ id });
    expect(await connections()).toEqual({});
  });
});

it.each([
  ['v2', ['deploy', 'cart', 'prod'], {}, 'deploy cart'],
  ['Deployed v2', ['service:cart', 'ci', 'team-a'], {}, 'deploy cart'],
  ['on', ['feature-flag', 'app=cart'], {}, 'config cart'],
  ['v2', ['deploy', 'cart', 'staging'], { cluster: 'eu-staging' }, 'deploy cart'],
  ['v2', ['deploy', 'cart', 'env:prod'], { env: 'production' }, 'deploy cart'],
  ['v2', ['deploy', 'cart', 'staging'], {}, undefined],
  ['v2', ['deploy', 'cart', 'cluster:us'], { cluster: 'eu' }, undefined],
  ['v2', ['deploy', 'cart', 'ci'], {}, undefined],
  ['Errors began, maybe the deploy', ['cart'], {}, undefined],
])('reads the annotation "%s" with the tags %j, for an alert with %j, as %s', (text, tags, alert, expected) => {
  const change = changeOf({ time: onset, text, tags }, alert);
  expect(change && `${change.kind} ${change.service}`).toBe(expected);
});
