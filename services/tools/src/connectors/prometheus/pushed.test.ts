import { spawnSync } from 'node:child_process';
import { analyze } from '@inquest/analysis';
import { classicName, withClassicNames } from '@inquest/catalogue';
import { Egress } from '@inquest/egress';
import { noisy, pushTimers, startPrometheus } from '@inquest/testing';
import { prometheus } from '.';

const isVersion3 = /version [3-9]\./.test(spawnSync('prometheus', ['--version'], { encoding: 'utf8' }).stdout ?? '');

const TO = Math.floor(Date.now() / 60_000) * 60 - 60;
const HISTORY = { from: TO - 3000, to: TO, interval: 30 };
const ONSET = 2640;
const NOTICED = (TO - 60) * 1000;

const after = (before, since) => (second) => (second > ONSET ? since : before);
const timer = (service, metric, attributes, rate, mean) => {
  const seed = JSON.stringify([service, metric, attributes]);
  return { service, metric, attributes, rate: noisy(rate, seed), mean: noisy(mean, `${seed}!`) };
};
const status = (code) => ({ 'http.route': '/', 'http.response.status_code': code });
const toStock = (code) => ({ 'server.address': 'stock', 'rpc.response.status_code': code });
const toDatabase = { 'server.address': 'stock-db', 'server.port': '5432', 'db.system.name': 'postgresql' };

/** The web service calls stock over gRPC, which asks its database. Mail stands by. */
function shop({ slow = 0, failing = 0 }) {
  const [good, bad] = [after(20, 20 - failing), after(0, failing)];
  const taking = (seconds) => after(seconds, seconds + slow);
  return [
    timer('web', 'http.server.request.duration', status('200'), good, taking(0.04)),
    timer('web', 'http.server.request.duration', status('500'), bad, taking(0.04)),
    timer('web', 'rpc.client.call.duration', toStock('OK'), good, taking(0.03)),
    timer('web', 'rpc.client.call.duration', toStock('INTERNAL'), bad, taking(0.03)),
    timer('stock', 'rpc.server.call.duration', { 'rpc.response.status_code': 'OK' }, good, taking(0.025)),
    timer('stock', 'rpc.server.call.duration', { 'rpc.response.status_code': 'INTERNAL' }, bad, taking(0.025)),
    timer('stock', 'db.client.operation.duration', toDatabase, 20, taking(0.01)),
    timer('mail', 'http.server.request.duration', status('200'), 5, 0.02),
    timer('mail', 'letter.render.duration', {}, 5, 0.01),
  ];
}

/** The same two alerts, as each set-up has to write them. */
function alertsFor(strategy, native) {
  const spell = (name) => (strategy.startsWith('Underscore') ? name.replaceAll('.', '_') : name);
  const metric = spell('http.server.request.duration') + (strategy === 'NoTranslation' ? '' : '_seconds');
  const rate = (part, matchers = '') => {
    const name = native ? metric : `${metric}_${part}`;
    const rated = `sum by (job) (rate({"${name}"${matchers}}[2m]))`;
    return native ? `histogram_${part}(${rated})` : rated;
  };
  return {
    slow: `${rate('sum')} / ${rate('count')} > 0.2`,
    failing: `${rate('count', `,"${spell('http.response.status_code')}"=~"5.."`)} / ${rate('count')} > 0.05`,
  };
}

/** Web keeps its dots and pushes native histograms, while the others push classic ones under classic names. */
async function pushMixture(url, timers) {
  const others = timers
    .filter(({ service }) => service !== 'web')
    .map((one) => ({ ...one, metric: classicName(one.metric), attributes: withClassicNames(one.attributes) }));
  await pushTimers(
    url,
    timers.filter(({ service }) => service === 'web'),
    HISTORY,
    true,
  );
  await pushTimers(url, others, HISTORY, false);
}

async function diagnose(strategy, native, fault, push = (url, timers) => pushTimers(url, timers, HISTORY, native)) {
  const server = await startPrometheus({
    config: { otlp: { translation_strategy: strategy } },
    flags: ['--web.enable-otlp-receiver'],
  });
  try {
    await push(server.url, shop(fault === 'slow' ? { slow: 0.5 } : { failing: 6 }));
    const generatorURL = `/graph?g0.expr=${encodeURIComponent(alertsFor(strategy, native)[fault])}`;
    const alert = { labels: { alertname: 'Paged', job: 'shop/web' }, annotations: {}, context: { generatorURL } };
    const [from, noticedAt, to] = [NOTICED - 3_600_000, NOTICED, TO * 1000].map((time) => new Date(time).toISOString());
    const context = {
      http: new Egress({ allowedRanges: async () => [] }).http({ url: server.url, privileged: true }),
      uiUrl: server.url,
      settings: prometheus.settings.parse({}),
      subject: { alert, query: null, service: null, from, noticedAt, to, onset: null, suspects: [] },
    };
    const run = (tool, args = {}) => prometheus.tools[tool].run(args, context);
    const results = [await run('explain_alert'), await run('survey'), await run('inspect_services')];
    const telemetry = results.map((result) => result.telemetry);
    const question = { alert, relatedAlerts: [], service: null, query: null, noticedAt: NOTICED, until: null };
    const { verdict, suspects, gaps } = analyze({ ...question, telemetry });
    const { metrics } = telemetry[1];
    const again = await run('query', { query: metrics.find(({ signal }) => /Latency$/.test(signal)).query });
    const maximum = await run('query', { query: 'max({__name__=~"letter.render.duration(_seconds)?"})' });
    return {
      outcome: {
        verdict,
        suspects: suspects.map(({ name, fault, path }) => ({ name, fault, path })),
        gaps,
        situations: Object.keys(telemetry[0].page.situations),
        read: metrics.map(({ name, labels }) => `${name.replace('_seconds', '')} ${JSON.stringify(labels)}`).sort(),
        seriesOfOneQuery: again.telemetry.metrics.length,
      },
      maximum,
    };
  } finally {
    await server.stop();
  }
}

(isVersion3 ? describe : describe.skip).each([
  ['slow', 'stock-db'],
  ['failing', 'stock'],
])('a %s shop that pushes to a real Prometheus 3', (fault, culprit) => {
  let classic;
  beforeAll(async () => (classic = (await diagnose('UnderscoreEscapingWithSuffixes', false, fault)).outcome));

  it('is diagnosed with no `up` and no metadata', () => {
    expect(classic).toMatchObject({ verdict: 'root_cause', gaps: [], seriesOfOneQuery: 1 });
    expect(classic.suspects[0].name).toContain(culprit);
    expect(classic.read).toContainEqual(expect.stringMatching(/^letter_render_duration:p95 .*"service":"mail"/));
  });

  it.each([
    ['NoUTF8EscapingWithSuffixes', false],
    ['UnderscoreEscapingWithSuffixes', true],
    ['NoUTF8EscapingWithSuffixes', true],
    ['NoTranslation', true],
  ])('gives the same under %s, with native histograms: %s', async (strategy, native) => {
    const { outcome, maximum } = await diagnose(strategy, native, fault);
    expect(outcome).toEqual(classic);
    expect(maximum.note.includes('left native histograms out')).toBe(native);
  });

  it('gives the same when its services differ', async () => {
    expect((await diagnose('NoUTF8EscapingWithSuffixes', true, fault, pushMixture)).outcome).toEqual(classic);
  });
});
