import { Egress, Http } from '@inquest/egress';
import {
  startGitHub,
  startGitLab,
  startGrafana,
  startJaeger,
  startKubernetes,
  startLoki,
  startOpenSearch,
  startSlowBilling,
  startTempo,
  subjectAt,
} from '@inquest/testing';
import { connectors } from '.';

const MINUTE = 60_000;
const now = Date.now();
const TRACE_ID = 'c'.repeat(32);
const times = [now - 30 * MINUTE, now - 3 * MINUTE];
const spans = times.map((start, index) => ({
  traceId: index ? TRACE_ID : 'd'.repeat(32),
  spanId: 'a'.repeat(16),
  service: 'web',
  name: 'GET /',
  start,
  duration: 30,
  error: true,
}));
const subject = subjectAt(now, {
  service: 'web',
  alert: {
    labels: { alertname: 'WebSlow', service: 'web', namespace: 'default', pod: 'web-0' },
    annotations: {},
    context: { generatorURL: 'http://prometheus/graph?g0.expr=http_server_request_duration_seconds_count+%3E+0' },
  },
});
const closer = { ...subject, suspects: [{ kind: 'service', name: 'web' }] };

async function prometheus() {
  return (await startSlowBilling(Math.floor(now / 1000))).prometheus;
}

async function grafana() {
  const annotations = times.map((time) => ({ time, text: 'Deployed', tags: ['web'] }));
  return { ...(await startGrafana({ token: 'glsa_1', dataSources: [], annotations })), adminToken: 'glsa_1' };
}

async function opensearch() {
  const server = await startOpenSearch();
  for (const time of times)
    await fetch(`${server.url}/logs-shop/_doc?refresh=true`, {
      method: 'POST',
      headers: { 'content-type': 'application/json' },
      body: JSON.stringify({ '@timestamp': new Date(time), service: { name: 'web' }, message: 'error: no route' }),
    });
  return server;
}

async function kubernetes() {
  const cluster = await startKubernetes();
  const pods = '/api/v1/namespaces/default/pods';
  await cluster.admin.json(pods, {
    json: { metadata: { name: 'web-0' }, spec: { containers: [{ name: 'app', image: 'web:1' }] } },
  });
  const state = { waiting: { reason: 'CrashLoopBackOff' } };
  const container = { name: 'app', image: 'web:1', ready: false, restartCount: 4, state };
  await cluster.admin.json(`${pods}/web-0/status`, {
    method: 'PATCH',
    json: { status: { phase: 'Running', containerStatuses: [container] } },
    headers: { 'content-type': 'application/merge-patch+json' },
  });
  return cluster;
}

function forge(start) {
  const commits = times.map((time, index) => ({ sha: `${index}`.repeat(40), message: 'Mend', author: 'dev', time }));
  const deployments = commits.map(({ sha, time }) => ({
    sha,
    environment: 'production',
    createdAt: time,
    startedAt: time,
  }));
  const repository = { path: 'acme/web', token: 'token-1', commits, deployments };
  return {
    start: async () => ({ ...(await start(repository)), adminToken: repository.token }),
    settings: { repositories: 'acme/web=web' },
    values: { days: 7 },
  };
}

const lines = times.map((time) => ({ time, labels: { app: 'web' }, line: 'error: no route' }));
const traceArguments = { service: 'web', traceId: TRACE_ID };
/** For each kind, a server with some data, and a value for each argument that one of its tools requires. */
const SOURCES = {
  prometheus: { start: prometheus, values: { query: 'http_server_request_duration_seconds_count', label: 'service' } },
  grafana: { start: grafana, values: {} },
  loki: {
    start: () => startLoki('shop', lines),
    settings: { tenant: 'shop' },
    values: { query: '{app=~"web"} |~ "error"' },
  },
  opensearch: { start: opensearch, values: { query: 'route' } },
  jaeger: { start: () => startJaeger(spans), values: traceArguments },
  tempo: { start: () => startTempo(spans), values: traceArguments },
  kubernetes: { start: kubernetes, values: { resource: 'pods', name: 'web-0', pod: 'web-0' } },
  github: forge(startGitHub),
  gitlab: forge(startGitLab),
};
/** These do not speak HTTP, and meet broken servers in their own tests. */
const DATABASES = ['postgres', 'mysql', 'redis'];

const FAULTS = {
  'a 503': async () => new Response('no healthy upstream', { status: 503 }),
  'a 500': async () => new Response('{"message":"internal error"}', { status: 500 }),
  'a reset': () => Promise.reject(Object.assign(new Error('read ECONNRESET'), { code: 'ECONNRESET' })),
  'a hang': (signal) => new Promise((_resolve, reject) => signal.addEventListener('abort', reject)),
  'a web page': async () => new Response('<html>Sign in</html>'),
  null: async () => Response.json(null),
  'a list': async () => Response.json([7]),
  'another object': async () => Response.json({ ok: true }),
  'wrong fields': async () => Response.json({ status: 'success', data: 7, result: 7, items: 7, hits: 7, traces: 7 }),
};
/** Any text may be a container's log. */
const isFreeText = (request) => /\/log(?:\?| )/.test(request);
const isReply = (fault) => !/^a (?:50\d|reset|hang)$/.test(fault);

/** Runs a tool against replies that are fetched once, so that hundreds of runs take no time. */
function replaying(connector, server, given) {
  const settings = connector.settings.parse(given ?? {});
  const egress = new Egress({ allowedRanges: async () => [] });
  const credentials = { bearerToken: server.adminToken, headers: connector.headers?.(settings) };
  const real = egress.fetch({ url: server.url, ca: server.ca, credentials, privileged: true });
  const recorded = new Map();
  const record = async (url, init) => {
    const response = await real(url, { ...init, signal: null });
    return { text: await response.text(), status: response.status };
  };
  return async (run, broken?, fault?) => {
    const requests = new Set();
    const answer = async (url, init) => {
      const request = `${url} ${init.body ?? ''}`;
      requests.add(request);
      if (request === broken) return FAULTS[fault](init.signal);
      if (!recorded.has(request)) recorded.set(request, record(url, init));
      const { text, status } = await recorded.get(request);
      return new Response(text || null, { status });
    };
    const http = new Http(server.url, answer, [], { timeoutMs: fault === 'a hang' ? 20 : 60_000 });
    const context = { settings, http, uiUrl: server.url, signal: new AbortController().signal };
    const result = await run(context).catch((error) => ({ status: 'failed', thrown: error }));
    return { result, requests };
  };
}

/** What is wrong with the result of a run in which a request failed. */
function complaintAbout(result, good) {
  const text = `${result.thrown?.stack ?? ''} ${JSON.stringify(result)}`;
  if (/TypeError|Cannot read|Cannot destructure|is not (?:a function|iterable)/.test(text))
    return 'gives no readable cause';
  if (result.status === 'failed' || JSON.stringify(result) === JSON.stringify(good)) return null;
  // Every error names the server, or says that it answered.
  const shown = JSON.stringify([result.excerpt, result.note, result.telemetry?.gaps]);
  return /answered|did not answer|closed the connection/.test(shown) ? null : 'loses data in silence';
}

it('knows a server for every connector', async () => {
  const all = await Promise.all(Object.values(connectors).map((load) => load()));
  const tested = await Promise.all([...Object.keys(SOURCES), ...DATABASES].map((kind) => connectors[kind]()));
  expect(new Set(tested)).toEqual(new Set(all));
});

// Jest fails a test during which a rejection goes unhandled.
it.each(Object.keys(SOURCES))(
  'says so, and survives, whichever request to %s fails in whichever way',
  async (kind) => {
    const { start, settings, values } = SOURCES[kind];
    const [connector, server] = await Promise.all([connectors[kind](), start()]);
    const attempt = replaying(connector, server, settings);
    const clock = jest.spyOn(Date, 'now').mockReturnValue(Date.now());
    const complaints = [];
    try {
      for (const [name, tool] of Object.entries(connector.tools)) {
        const required = tool.arguments.safeParse({}).error?.issues.map(({ path }) => path[0]) ?? [];
        const args = tool.arguments.parse(Object.fromEntries(required.map((field) => [field, values[field]])));
        // A recovery check calls a tool just as one of its other stages does.
        for (const stage of (tool.stages ?? ['opening']).filter((one) => one !== 'recovery')) {
          const run = (context) => tool.run(args, { ...context, subject: stage === 'closer' ? closer : subject });
          const good = await attempt(run);
          if (good.result.status === 'failed' || !good.requests.size)
            complaints.push(`${name} does not work: ${good.result.thrown ?? JSON.stringify(good.result)}`);
          for (const request of good.requests)
            for (const fault of Object.keys(FAULTS).filter((each) => !(isFreeText(request) && isReply(each)))) {
              const { result, requests } = await attempt(run, request, fault);
              const complaint = requests.has(request)
                ? complaintAbout(result, good.result)
                : 'asks otherwise this time';
              if (complaint)
                complaints.push(`${name} ${complaint}, with ${fault} for ${request.slice(server.url.length, 130)}`);
            }
        }
      }
    } finally {
      clock.mockRestore();
      await server.stop();
    }
    expect(complaints).toEqual([]);
  },
  600_000,
);
