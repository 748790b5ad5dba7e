import { gunzipSync } from 'node:zlib';
import { unzipSync } from 'fflate';
import {
  baseWith,
  eventually,
  freePort,
  serveLocally,
  startMcpServer,
  startScriptedModel,
  TestInquest,
  TestStores,
  Wire,
} from '@inquest/testing';

/** Each has a name of its own, so that a failure says which input leaked. */
const planted = (input) => `Planted7${input}`;
const leaksIn = (text) => [...new Set(text.match(/Planted7[a-zA-Z]+/g))];
const TRACE_ID = '4bf92f3577b34da6a3ce929d0e0e4736';

let inquest, model, logs, tools, broken, toPostgres;
const sentToPostgres = [];
/** All that the API answered. */
const replies = [];

const alertWith = (input) => ({
  labels: { alertname: 'CartErrors', service: 'cart', pod: 'cart-7d9f8b6c5d-x2k4q', api_key: planted(`${input}Label`) },
  annotations: { summary: `cannot reach postgres://cart:${planted(`${input}Annotation`)}@db/shop\0` },
  startsAt: new Date().toISOString(),
});

async function startSources() {
  const strings = (...names) => Object.fromEntries(names.map((name) => [name, { type: 'string' }]));
  const line = {
    level: 'error',
    service: 'cart',
    message: `trace ${TRACE_ID} mysql -uroot -p${planted('logLine')} \0 \ud83d`,
  };
  const searchLog = {
    name: 'SearchLog',
    properties: { ...strings('Region', 'TopicId', 'Query', 'Sort'), From: {}, To: {}, Limit: {} },
    answer: ({ To }) => JSON.stringify([{ Time: To, LogJson: JSON.stringify(line) }]),
  };
  const inspect = {
    name: 'inspect',
    properties: strings('command', 'token'),
    answer: () => ({
      content: [{ type: 'text', text: `you are ${planted('bearer')}, pinned to ${planted('pin')}` }],
      structuredContent: { env: [{ name: 'DB_PASSWORD', value: planted('structured') }] },
    }),
  };
  [logs, tools, broken] = await Promise.all([
    startMcpServer([searchLog]),
    startMcpServer([inspect]),
    serveLocally(({ headers, url }, response) =>
      response
        .writeHead(500)
        .end(`${headers.authorization} ${headers['x-gate']} secret=${planted('errorBody')} at ${url.split('?')[0]}`),
    ),
  ]);
}

async function connect({ client }) {
  const credentials = { headers: { 'X-Gate': planted('header') } };
  const withPassword = (input) => broken.url.replace('//', `//me:${planted(input)}@`);
  const mcp = await client.createConnection({
    name: 'ops',
    kind: 'mcp',
    url: `${tools.url}?api_key=${planted('query')}`,
    credentials: { bearerToken: planted('bearer') },
  });
  const program = {
    command: process.execPath,
    args: ['-e', 'throw process.env.API_TOKEN', '--', '--password', planted('argument')],
    env: { API_TOKEN: planted('variable') },
  };
  replies.push(
    await client.reviewConnectionTools({
      id: mcp.id,
      tools: [{ name: 'inspect', access: 'read', pinned: { token: planted('pin') } }],
    }),
    await client.createConnection({
      name: 'logs',
      kind: 'cls',
      url: logs.url,
      settings: { region: 'r', topicId: 't' },
    }),
    await client.createConnection({
      name: 'metrics',
      kind: 'prometheus',
      url: withPassword('connectionUrl'),
      credentials,
    }),
    await client.createConnection({ name: 'program', kind: 'mcp', ...program }),
    await client.createAlertSource({
      name: 'alerts',
      kind: 'alertmanager',
      url: withPassword('sourceUrl'),
      credentials,
    }),
    await client.createChannel({
      name: 'hook',
      kind: 'webhook',
      minLevel: 'info',
      settings: {
        url: `${withPassword('hookUrl')}/${planted('hookPath')}`,
        secret: `whsec_${planted('signingSecret').padEnd(32, 'x')}`,
      },
    }),
    await client.createChannel({
      name: 'slack',
      kind: 'slack',
      minLevel: 'info',
      settings: {
        url: broken.url,
        channel: 'C012',
        botToken: `xoxb-${planted('botToken')}`,
        appToken: `xapp-1-A01-${planted('appToken')}`,
      },
    }),
    await client.createChannel({
      name: 'feishu',
      kind: 'feishu',
      minLevel: 'info',
      settings: { url: broken.url, chatId: 'oc_1', appId: 'cli_0123456789abcdef', appSecret: planted('appSecret') },
    }),
    await client.listActiveAlerts({}).catch((error) => error.problem),
  );
}

async function diagnose({ client }) {
  await baseWith(client, {
    'CartErrors.md': `# CartErrors\n\nWhen the cart fails, run \`curl -u admin:${planted('runbook')} http://cart/health\`.`,
  });
  await client.recordChange({
    time: new Date().toISOString(),
    service: 'cart',
    kind: 'config',
    description: `set TOKEN=${planted('change')}`,
  });
  const pushed = {
    ...alertWith('pushed'),
    status: 'firing',
    generatorURL: `http://me:${planted('generator')}@prometheus/graph`,
  };
  await client.ingestAlerts({ format: 'alertmanager', body: JSON.stringify({ version: '4', alerts: [pushed] }) });
  const byRule = await eventually(async () => (await client.listIncidents({})).items[0]?.diagnosticId);
  const { id } = await client.startDiagnostic({
    alert: alertWith('manual'),
    query: `why? my password=${planted('question')}`,
  });
  await Promise.all([byRule, id].map((each) => client.waitForDiagnostic(each)));

  replies.push(
    await client.createModel({
      name: 'model',
      baseUrl: model.baseUrl,
      model: 'm',
      apiKey: planted('modelKey'),
      default: true,
    }),
  );
  const inspect = ({ tools: offered }) => {
    const { name } = offered
      .map((tool) => tool.function)
      .find((tool) => tool.name.includes('inspect') && !tool.name.includes('services'));
    return { calls: [{ name, arguments: { command: `login --token ${planted('toolArgument')}` } }] };
  };
  model.play(inspect, `Try password=${planted('modelReply')}`);
  await client.askFollowUp({ id, content: `it takes Authorization: Bearer ${planted('followUp')}` });
  await client.waitForDiagnostic(id);
  for (const each of [byRule, id]) replies.push(await client.getEvidenceChain({ id: each }));
  await eventually(async () => (await client.listDeliveries({})).items.filter(({ error }) => error).length >= 3);
  await eventually(
    async () => (await client.listChannels({})).items.filter(({ socket }) => socket?.error).length === 2,
  );
  replies.push(await client.listChannels({}), await client.listDeliveries({}));
  replies.push(await client.listConnections({}), await client.listAlerts({}), await client.listAlertSources({}));
  return id;
}

/** What reaches Postgres stays in its write-ahead log, even if the row is deleted at once. */
async function startBehindWire() {
  const stores = await TestStores.create();
  const url = new URL(stores.env.DATABASE_URL);
  toPostgres = new Wire(Number(url.port || 5432), url.hostname, (bytes) => sentToPostgres.push(bytes));
  url.host = `127.0.0.1:${await toPostgres.listen()}`;
  inquest = new TestInquest(stores, await freePort(), { env: { INQUEST_LOG_LEVEL: 'debug', DATABASE_URL: url.href } });
  await inquest.start();
}

let diagnosticId;
beforeAll(async () => {
  [model] = await Promise.all([startScriptedModel(), startBehindWire(), startSources()]);
  await connect(inquest);
  diagnosticId = await diagnose(inquest);
}, 180_000);
afterAll(async () => {
  await Promise.all([inquest, model, logs, tools, broken].map((each) => each.stop()));
  toPostgres.close();
});

const textOf = (value) =>
  Buffer.isBuffer(value)
    ? (value[0] === 0x1f && value[1] === 0x8b ? gunzipSync(value) : value).toString()
    : JSON.stringify(value);

it('gives each server its own credentials', () => {
  expect(tools.headers.at(-1).authorization).toBe(`Bearer ${planted('bearer')}`);
  expect(tools.calls).toMatchObject([{ arguments: { token: planted('pin') } }]);
});

it('stores no planted secret in the database, and keeps trace ids and pod names', async () => {
  const leaks = [];
  let all = '';
  for (const { name } of await inquest.sql(`SELECT tablename AS name FROM pg_tables WHERE schemaname = 'public'`)) {
    const text = (await inquest.sql(`SELECT * FROM "${name}"`)).flatMap(Object.values).map(textOf).join('\n');
    leaks.push(...leaksIn(text).map((leak) => `${name}: ${leak}`));
    all += text;
  }
  expect(leaks).toEqual([]);
  for (const kept of [TRACE_ID, 'cart-7d9f8b6c5d-x2k4q', 'mysql -uroot -p[REDACTED]', 'you are [REDACTED]'])
    expect(all.includes(kept)).toBe(true);
  expect(all.includes(btoa(`me:${planted('connectionUrl')}`))).toBe(false);
});

it('sends Postgres none even for a moment, from a webhook of megabytes either', async () => {
  const alert = { ...alertWith('large'), status: 'resolved', endsAt: new Date().toISOString() };
  const body = JSON.stringify({ version: '4', alerts: [alert] }) + ' '.repeat(3 * 2 ** 20);
  await inquest.client.ingestAlerts({ format: 'alertmanager', body });
  const sent = Buffer.concat(sentToPostgres).toString('latin1');
  const decoded = (sent.match(/[A-Za-z0-9+/]{200,}/g) ?? []).flatMap((run) =>
    [0, 1, 2, 3].map((skip) => Buffer.from(run.slice(skip), 'base64')),
  );
  expect(sent.includes('postgres://cart:[REDACTED]@db/shop')).toBe(true);
  expect(leaksIn(sent + Buffer.concat(decoded).toString('latin1'))).toEqual([]);
});

it('leaves none in Redis', async () => {
  const reads = {
    string: ['get'],
    hash: ['hgetall'],
    list: ['lrange', 0, -1],
    set: ['smembers'],
    zset: ['zrange', 0, -1],
    stream: ['xrange', '-', '+'],
  };
  const values = await inquest.stores.withRedis((redis, keys) =>
    Promise.all(
      keys.map(async (key) => {
        const [command, ...args] = reads[await redis.type(key)] ?? ['exists'];
        return [key, await redis[command](key, ...args)];
      }),
    ),
  );
  expect(JSON.stringify(values)).toContain(diagnosticId);
  expect(leaksIn(JSON.stringify(values))).toEqual([]);
});

it('writes none to the log', () => {
  expect(inquest.output).toContain('Inquest is ready');
  expect(leaksIn(inquest.output)).toEqual([]);
});

it('sends none to the model', () => {
  expect(JSON.stringify(model.requests)).toContain('you are [REDACTED]');
  expect(leaksIn(JSON.stringify(model.requests))).toEqual([]);
});

it('returns none from the API, or in an export', async () => {
  const download = await fetch(`${inquest.url}/v1/diagnostics/${diagnosticId}/snapshot`, {
    headers: { authorization: `Bearer ${inquest.adminKey}` },
  });
  const exported = Object.values(unzipSync(new Uint8Array(await download.arrayBuffer())))
    .map((file) => textOf(Buffer.from(file)))
    .join('\n');
  expect(exported).toContain(TRACE_ID);
  expect(leaksIn(exported + JSON.stringify(replies))).toEqual([]);
});
