import fc from 'fast-check';
import { analyze } from '../analyze';
import { render } from '../index';
import { lastBend } from '../curves';

const MINUTE = 60_000;
const NOW = Date.parse('2026-03-01T12:00:00Z');
const GIB = 2 ** 30;

/** A sample a minute for the last hour. `curve` takes minutes from now. */
function series(name, labels, curve, from = -60) {
  const minutes = Array.from({ length: 1 - from }, (_, index) => from + index).filter(
    (minute) => curve(minute) !== null,
  );
  return { name, labels, times: minutes.map((minute) => NOW + minute * MINUTE), values: minutes.map(curve) };
}

/** Every finding of every test here must come back from its stored code and parameters. */
function expectRenderable({ findings }) {
  for (const finding of JSON.parse(JSON.stringify(findings))) {
    expect({ en: render(finding, 'en'), zh: render(finding, 'zh') }).toEqual(finding.text);
    expect(JSON.stringify(finding.params)).not.toMatch(/"(en|zh)":|UTC|null/);
    expect(finding.text.en).not.toContain('(not obtained)');
  }
}

function judge({ labels = {}, terms = [], related = [], changes = [], ...situations }) {
  const page = { labels, terms, situations, coveredFrom: NOW - 60 * MINUTE };
  const relatedAlerts = related.map((about) => ({ labels: about, annotations: {} }));
  const question = {
    alert: { labels, annotations: {} },
    relatedAlerts,
    service: null,
    query: null,
    noticedAt: NOW,
    until: null,
  };
  const analysis = analyze({ ...question, telemetry: [{ page }, { changes }] });
  expectRenderable(analysis);
  return { ...analysis, cause: analysis.suspects[0], said: analysis.findings.map(({ text }) => text.en).join(' ') };
}

describe("the alert's own terms", () => {
  const term = (curve, rest = {}) => ({
    expression: 'load',
    operator: '>',
    threshold: 5,
    series: [series('load', { host: 'a' }, curve)],
    ...rest,
  });

  it('dates the crossing that raised the alert, and not an earlier one', () => {
    const { said, verdict } = judge({
      terms: [term((minute) => ((minute > -50 && minute < -45) || minute >= -10 ? 20 + Math.max(minute, -12) : 1))],
    });
    expect(said).toBe(
      'load has been above 5 since 11:50:00 UTC, for host=a. Before that it was about 1. It is now 20, and rising.',
    );
    expect(verdict).toBe('inconclusive');
  });

  it('gives no date to what began before the data, and says when it has ended', () => {
    const { said, findings } = judge({ terms: [term((minute) => (minute < -2 ? 9 : 1))] });
    expect(said).toMatch(/since before 11:00:00 UTC.* That lasted until 11:57:00 UTC, and it is now 1\./);
    expect(findings[0].since).toBeNull();
  });

  it('compares with another expression, and tells the branch that held from the one that did not', () => {
    const wanted = {
      expression: 'ready',
      operator: '!=',
      threshold: 'wanted',
      bounds: [series('wanted', { host: 'a' }, () => 3)],
    };
    const { said } = judge({ terms: [term(() => 1), term((minute) => (minute < -5 ? 3 : 2), wanted)] });
    expect(said).toMatch(/^ready has been different from wanted \(3\) since 11:55:00 UTC.* load was never above 5/);
  });
});

describe('a crash loop', () => {
  const pod = { namespace: 'shop', pod: 'mail-0', container: 'app' };
  const restarts = (curve, from) => ({ restarts: [series('restarts', pod, curve, from)] });

  it('is not found in restarts that all lie in the past', () => {
    expect(judge({ labels: pod, crashLoop: restarts(() => 7) }).suspects).toEqual([]);
  });

  it('is found in a history too short to show a restart', () => {
    expect(judge({ labels: pod, crashLoop: restarts(() => 7, -2) }).said).toContain(
      'has restarted 7 times in pod mail-0',
    );
  });

  it('is tied to a change that was recorded before it, and not to one after', () => {
    const change = (minute) => ({
      time: new Date(NOW + minute * MINUTE).toISOString(),
      service: 'mail',
      kind: 'deploy',
      description: `at ${minute}`,
    });
    const { cause } = judge({
      labels: pod,
      crashLoop: restarts((minute) => Math.max(0, minute + 21)),
      changes: [change(-25), change(-5)],
    });
    expect(cause.fault).toBe('release');
    expect(cause.reason.en).toContain('rolled out at 11:35:00 UTC (at -25), 5 min before the first restart');
  });

  it('suggests no command with a label that a shell would read', () => {
    const odd = { ...pod, namespace: 'a; reboot' };
    const { cause } = judge({
      labels: odd,
      crashLoop: { restarts: [series('restarts', odd, (minute) => minute + 60)] },
    });
    expect(cause.advice).toEqual([{ text: expect.anything(), command: undefined }]);
  });
});

describe('a disk', () => {
  const volume = { instance: 'db:9100', mountpoint: '/' };
  const disk = (curve) => ({
    free: [series('free', volume, (minute) => curve(minute) * GIB)],
    size: [series('size', volume, () => 100 * GIB)],
  });

  it('takes its rate from after a clean-up', () => {
    expect(judge({ disk: disk((minute) => (minute < -30 ? 2 : 10) - minute / 10) }).said).toMatch(
      /filling at 6 GiB\/h.* full in 100 min/,
    );
  });

  it('says since when it is full, and promises no date when it is not filling', () => {
    expect(judge({ disk: disk((minute) => Math.max(0, -minute - 10)) }).said).toContain('full since 11:50:00 UTC');
    expect(judge({ disk: disk(() => 3) }).said).toBe(
      'db:/ has 3 GiB free of 100 GiB (3%). It is not filling at present.',
    );
  });

  it("is not blamed on an alert's name alone", () => {
    expect(judge({ disk: disk(() => 70) }).suspects).toEqual([]);
  });

  it('has its change of rate found wherever that lies, and none in a straight line', () => {
    const property = fc.property(fc.integer({ min: -50, max: -8 }), fc.integer({ min: 3, max: 50 }), (bend, factor) => {
      const bent = series('free', {}, (minute) => 1e12 - 1e6 * (minute + (factor - 1) * Math.max(0, minute - bend)));
      expect(lastBend(bent).time).toBe(NOW + bend * MINUTE);
      expect(
        lastBend(series('free', {}, (minute) => 1e12 - 1e6 * factor * minute + Math.sin(minute) * 1e5)),
      ).toBeNull();
    });
    fc.assert(property, { seed: 1, numRuns: 100 });
  });
});

describe('a node that is not ready', () => {
  const node = (diesAt) => ({
    ready: [series('ready', { node: 'n1' }, (minute) => Number(minute < diesAt))],
    pods: [series('pods', { node: 'n1', namespace: 'shop', pod: 'cart-0' }, () => 1)],
  });

  it('is blamed for a workload that had a pod on it, though the alert carries the exporter as its pod', () => {
    const labels = { namespace: 'shop', deployment: 'cart', pod: 'kube-state-metrics-0' };
    expect(judge({ labels, node: node(-20) }).cause).toMatchObject({ kind: 'node', name: 'n1' });
  });

  it('is blamed when most of the incident is on it', () => {
    const related = [{ node: 'n1' }, { namespace: 'shop', pod: 'cart-0' }, { service: 'other' }];
    expect(judge({ labels: { service: 'web' }, related, node: node(-20) }).cause.reason.en).toContain(
      '2 of the 4 alerts',
    );
  });

  it.each([
    ['a pod that runs elsewhere', { namespace: 'shop', pod: 'cart-1' }, -20],
    ['a namesake in another namespace', { namespace: 'test', pod: 'cart-0' }, -20],
    ['a service that has lived with its loss all along', { service: 'cart' }, -Infinity],
  ])('is not blamed for %s', (_name, labels, diesAt) => {
    expect(judge({ labels, node: node(diesAt) }).suspects).toEqual([]);
  });
});

it('tells an expired certificate from one that has been renewed', () => {
  const expiry = (curve) => ({
    expiry: [series('cert_expiry', { name: 'web-tls' }, (minute) => NOW / 1000 + curve(minute) * 86_400)],
  });
  expect(judge({ certificate: expiry(() => -3) }).said).toBe(
    'The certificate web-tls expired on 2026-02-26 12:00 UTC, 3 d ago.',
  );
  expect(judge({ certificate: expiry((minute) => (minute < -1 ? 3 : 90)) }).said).toContain('renewed until 2026-05-30');
});

it('knows that a Postgres replica of an idle primary is not behind', () => {
  const lag = [
    series('pg_replication_lag_seconds', { instance: 'pg-1:9187' }, (minute) => Math.max(0, minute + 20) * 60),
  ];
  const written = [series('lsn', { instance: 'pg-0:9187' }, (minute) => (minute < -20 ? 1e6 : 0))];
  expect(judge({ replicaLag: { lag, written } }).cause.reason.en).toContain('Nothing is being written');
});

it('writes whole sentences from any series at all', () => {
  const labels = {
    cluster: 'c',
    namespace: 'n',
    pod: 'p-0',
    container: 'a',
    instance: 'h:1',
    job: 'j',
    node: 'h',
    topic: 't',
    partition: '0',
    consumergroup: 'g',
    code: '500',
    mountpoint: '/',
    reason: 'Error',
    condition: 'DiskPressure',
  };
  const some = fc.array(
    fc
      .array(fc.constantFrom(0, 0, 1, 1, 5, 1e9, null), { minLength: 12, maxLength: 12 })
      .map((values) => series('m', labels, (minute) => values[minute + 11], -11))
      .filter(({ times }) => times.length > 0),
    { maxLength: 2 },
  );
  const roles = {
    crashLoop: ['restarts', 'reasons', 'exitCodes', 'memory', 'limits'],
    disk: ['free', 'size', 'freeInodes', 'inodes'],
    targetDown: ['up', 'neighbours', 'nodes'],
    certificate: ['expiry', 'secondsLeft'],
    errorBudget: ['failures', 'requests'],
    consumerLag: ['lag', 'written', 'consumed', 'members'],
    replicaLag: ['lag', 'written', 'applied', 'running'],
    node: ['ready', 'pods', 'pressure'],
  };
  const situation = fc.oneof(
    ...Object.entries(roles).map(([kind, names]) =>
      fc.record({ [kind]: fc.record(Object.fromEntries(names.map((name) => [name, some]))) }),
    ),
  );
  const property = fc.property(situation, some, (given, own) => {
    const { findings, suspects } = judge({
      labels,
      terms: [{ expression: 'm', operator: '>', threshold: 0, series: own }],
      ...given,
    });
    const texts = [...findings.map(({ text }) => text), ...suspects.map(({ reason }) => reason)];
    expect(JSON.stringify(texts)).not.toMatch(/NaN|undefined|Infinity/);
  });
  fc.assert(property, { seed: 1, numRuns: 1500 });
});

it.each([
  ['fail', 1],
  ['failed', -3],
])('says that requests %s, if their failures last until minute %d', (verb, until) => {
  const labels = { service: 'orders', route: '/pay' };
  const failing = (minute) => (minute >= -10 && minute < until ? 5 : 0);
  const { said } = judge({
    labels: { service: 'orders' },
    terms: [{ expression: 'errors', operator: '>', threshold: 0, series: [series('errors', labels, failing)] }],
    errorBudget: {
      failures: [series('requests', { ...labels, status: '500' }, failing)],
      requests: [series('requests', labels, () => 10)],
    },
  });
  expect(said).toContain(`of the requests to /pay on orders ${verb} with status 500`);
});
