import fc from 'fast-check';
import { noisy } from '@inquest/testing';
import { accountFor } from './account/account';
import { analyze, analyzeAndModel } from './analyze';
import { answerOf } from './answer/answer';
import { levelOf } from './fault-names';

const ZERO = Date.parse('2026-03-01T12:00:00Z');
const at = (second) => ZERO + second * 1000;
const during = (from, to, bad, usual) => (second) => (second >= from && second < to ? bad : usual);

/** A balancer, three replicas of a service and a Postgres, with no edge but the balancer's. Times are in seconds. */
function stack({ step = 5, now = 0, jobs = {}, lock = [-60, 999], slow = lock, extra = () => [], alert = {} } = {}) {
  const { proxy = 'edge', service = 'orders', store = 'orders-db', pool = 'be_1' } = jobs;
  const seconds = Array.from({ length: 900 / step + 1 }, (_, index) => now - 900 + index * step);
  const series = (name, labels, curve, rest = {}) => ({
    name,
    labels,
    type: 'gauge',
    times: seconds.map(at),
    values: seconds.map((second) => (typeof curve === 'number' ? curve : curve(second))),
    ...rest,
  });
  const signal = (technology, id, labels, curve) =>
    series(`${technology}_${id}`, labels, curve, { technology, signal: id });
  const postgres = (labels, [from, to], transactions) => [
    signal('process', 'up', labels, 1),
    signal('postgres', 'up', labels, 1),
    signal('postgres', 'transactions', labels, transactions),
    signal('postgres', 'oldest', labels, (second) => (second >= from && second < to ? second - from + 3 : 0.01)),
    signal('postgres', 'active', labels, during(from, to, 14, 1)),
    signal('postgres', 'tableLocks', labels, during(from, to, 1, 0)),
  ];
  const load = (second) => during(-500, -400, 75, 30)(second) * during(...slow, 0.4, 1)(second);
  const latency = during(...slow, 2, 0.02);
  const metrics = [
    signal('haproxy', 'poolRequests', { job: proxy, instance: 'lb:8404', server: pool }, load),
    ...[1, 2, 3].flatMap((replica) => {
      const labels = { job: service, instance: `app-${replica}:8080` };
      return [
        signal('process', 'up', labels, 1),
        series('http_request_duration_seconds_count:rate', labels, (second) => load(second) / 3),
        series('http_request_duration_seconds:mean', labels, noisy(latency, `${replica}`)),
      ];
    }),
    ...postgres({ job: store, instance: 'db-1:9187' }, lock, (second) => 2 * load(second)),
    ...extra({ series, signal, postgres }),
  ];
  const labels = { alertname: 'HighLatency', job: service };
  const term = { expression: 'p95', operator: '>', threshold: 0.5, series: [series('p95', { job: service }, latency)] };
  const page = { labels, terms: [term], situations: {}, coveredFrom: at(now - 900) };
  const question = { alert: { labels, annotations: {} }, relatedAlerts: [], service: null, query: null };
  return { ...question, noticedAt: at(-10), until: at(now), telemetry: [{ page }, { metrics }], ...alert };
}

const verdictOf = (input) => {
  const { verdict, suspects } = analyze(input);
  return verdict === 'root_cause' ? [suspects[0].cause, suspects[0].labels.instance] : null;
};

function busyNeighbour({ series, signal }, requests) {
  const labels = { job: 'reports', instance: 'app-9:8080' };
  const latency = during(-60, 999, { well: 0.01, slow: 0.4, 'very slow': 3 }[requests], 0.01);
  const served = [
    // Its load rose partly with the service's, which leaves open whether it is called, and partly unfelt by the store.
    series('http_request_duration_seconds_count:rate', labels, during(-430, -160, 75, 30)),
    series('http_request_duration_seconds:mean', labels, noisy(latency, 'reports')),
  ];
  const cpu = signal('process', 'cpu', labels, noisy(during(-60, 999, 0.97, 0.03), 'cpu'));
  return [signal('process', 'up', labels, 1), cpu, ...(requests === 'no' ? [] : served)];
}

const BLOCKED = ['postgres.blocked', 'db-1:9187'];

it('names the lock beneath a slow service, and the service and its balancer as victims', () => {
  const { suspects, edges, ruledOut } = analyze(stack());
  expect(suspects[0]).toMatchObject({ kind: 'database', name: 'orders-db', path: ['orders-db', 'orders'] });
  expect(suspects[0].reason.en).toMatch(/^A transaction that holds a lock .* 14 sessions are stuck/);
  expect(ruledOut.map(({ name }) => name)).toEqual(['orders']);
  expect(edges).toEqual([
    { from: 'edge', to: 'orders', relation: 'routes_to', origin: 'traffic' },
    { from: 'orders', to: 'orders-db', relation: 'calls', origin: 'traffic' },
  ]);
});

it('tells two servers apart whose exporters both call them localhost', () => {
  const extra = ({ postgres }) =>
    ['a', 'b'].flatMap((host) =>
      postgres({ job: 'pg', instance: `${host}:9187`, address: 'localhost:5432' }, [9, 9], 5),
    );
  const names = analyzeAndModel(stack({ extra })).model.entities.map(({ name }) => name);
  expect(names).toEqual(expect.arrayContaining(['a', 'b']));
});

describe('the verdict stays the same', () => {
  const check = (property) => fc.assert(property, { seed: 15, numRuns: 12 });
  const name = fc.constantFrom(
    'api',
    'postgres',
    'postgres-exporter',
    'invoice-exporter',
    'node',
    'redis',
    'x9',
    'blackbox',
  );

  it('whatever the jobs and the pool are called', () => {
    check(
      fc.property(fc.uniqueArray(name, { minLength: 3, maxLength: 3 }), ([proxy, service, store]) => {
        expect(verdictOf(stack({ jobs: { proxy, service, store, pool: 'servers' } }))).toEqual(BLOCKED);
      }),
    );
  });

  it('however often the targets are scraped, and when it is asked again a little later', () => {
    check(
      fc.property(fc.constantFrom(5, 10, 15, 30), fc.integer({ min: 0, max: 30 }), (step, now) => {
        expect(verdictOf(stack({ step, now }))).toEqual(BLOCKED);
      }),
    );
  });

  it('beside a second database with locks of its own, at any time and under the same job', () => {
    check(
      fc.property(fc.integer({ min: -800, max: 0 }), fc.integer({ min: 20, max: 400 }), (from, length) => {
        const extra = ({ postgres }) =>
          postgres({ job: 'orders-db', instance: 'db-2:9187' }, [from, from + length], 50);
        expect(verdictOf(stack({ extra }))).toEqual(BLOCKED);
      }),
    );
  });

  it.each(['no', 'well', 'slow', 'very slow'])(
    'beside a neighbour that turns busy at the same moment, with %s requests',
    (requests) => {
      const extra = (make) => busyNeighbour(make, requests);
      expect(verdictOf(stack({ extra }))).toEqual(BLOCKED);
    },
  );

  it('beside a thousand irrelevant metrics, of which some jump', () => {
    const extra = ({ series }) =>
      Array.from({ length: 1000 }, (_, index) =>
        series(
          `widget_${index}_queue`,
          { job: `other-${index % 40}` },
          noisy(during(-index, 999, index % 10 ? 5 : 500, 5), `${index}`),
        ),
      );
    expect(verdictOf(stack({ extra }))).toEqual(BLOCKED);
  });
});

describe('what people declare', () => {
  const withDeclared = (input, ...said) => {
    const declarations = said.map(([kind, entity, other]) => ({
      kind,
      entity: typeof entity === 'string' ? { name: entity } : entity,
      other: other && { name: other },
    }));
    return { ...input, telemetry: [...input.telemetry, { declarations }] };
  };
  /** The lock is in a second database, whose load is too steady to show who uses it. */
  const ledger = (more = () => []) =>
    stack({
      lock: [9, 9],
      slow: [-60, 999],
      extra: (make) => [...make.postgres({ job: 'ledger', instance: 'db-2:9187' }, [-60, 999], 5), ...more(make)],
    });
  const IN_LEDGER = ['postgres.blocked', 'db-2:9187'];

  it('finds the cause over a declared edge, which the model does not keep as found', () => {
    expect(verdictOf(ledger())).toBeNull();
    const input = withDeclared(ledger(), ['edge', 'orders', 'ledger']);
    const { analysis, model } = analyzeAndModel(input);
    expect(verdictOf(input)).toEqual(IN_LEDGER);
    expect(analysis.edges).toContainEqual({ from: 'orders', to: 'ledger', relation: 'calls', origin: 'declared' });
    expect(model.edges.map(({ to }) => model.entities[to].name)).not.toContain('ledger');
  });

  it('blames nothing over a removed edge', () => {
    const { suspects } = analyze(withDeclared(stack(), ['no_edge', 'orders', 'orders-db']));
    expect(suspects.map(({ name }) => name)).toEqual(['orders']);
  });

  it('follows an address to the store that it is said to be', () => {
    const client = { job: 'orders', instance: 'app-1:8080', server: '10.0.3.7:5432', system: 'postgresql' };
    const input = ledger(({ signal }) => [signal('otel-database', 'query0Requests', client, 5)]);
    expect(analyzeAndModel(input).model.entities.map(({ name }) => name)).toContain('10.0.3.7:5432');
    const declared = withDeclared(input, ['alias', '10.0.3.7:5432', 'ledger']);
    expect(analyzeAndModel(declared).model.entities.map(({ name }) => name)).not.toContain('10.0.3.7:5432');
    expect(verdictOf(declared)).toEqual(IN_LEDGER);
  });

  it('makes one entity of two stores, and one of the names that an alert and the metrics give a service', () => {
    expect(analyze(withDeclared(ledger(), ['alias', 'ledger', 'orders-db'])).suspects[0].name).toBe('orders-db');
    const alerted = stack({ alert: { alert: { labels: { alertname: 'Slow', service: 'basket' }, annotations: {} } } });
    const { suspects } = analyze(withDeclared(alerted, ['alias', 'basket', 'orders']));
    expect(suspects[0].path).toEqual(['orders-db', 'orders']);
  });

  it('says that what is never the cause ranks first, and blames no other', () => {
    const extra = (make) => busyNeighbour(make, 'very slow');
    expect(analyze(withDeclared(stack({ extra }), ['never_cause', 'orders-db']))).toMatchObject({
      verdict: 'inconclusive',
      suspects: [],
      excused: { name: 'orders-db', cause: 'postgres.blocked' },
    });
    const { suspects } = analyze(withDeclared(stack({ extra }), ['never_cause', 'reports']));
    expect(suspects.map(({ name }) => name)).toEqual(['orders-db']);
  });

  it('changes nothing with names that mean nothing here', () => {
    const said = ['edge', 'no_edge', 'alias'].map((kind) => [kind, `a ${kind}`, 'orders']);
    expect(analyze(withDeclared(stack(), ...said, ['edge', 'orders', 'nowhere']))).toEqual(analyze(stack()));
  });
});

describe('what is said of the symptom', () => {
  it('gives who suffers and how much, and says which statistic that is', () => {
    const { suspects, condition } = analyze(stack());
    expect(suspects[0].impact.text.en).toMatch(/^As a result, requests to orders take [\d.]+ s \(mean\), against/);
    expect(condition).toBeUndefined();
  });

  it('is that it has ended, once the calm has lasted', () => {
    const endedAt = (second) => analyze(stack({ lock: [-200, second] })).condition;
    expect(endedAt(-100)).toMatchObject({ state: 'recovered', name: 'orders' });
    expect(endedAt(-20)).toBeUndefined();
  });

  it('is in the past tense once it has ended', () => {
    const headline = (second) =>
      answerOf(analyze(stack({ lock: [-200, second], alert: { noticedAt: at(-180) } })), 'en').headline;
    expect(headline(-100)).toBe('orders-db was blocked by a long transaction');
    expect(headline(999)).toBe('orders-db is blocked by a long transaction');
  });

  it('says that it is over where the title has no known past tense', () => {
    const analysis = analyze(stack({ lock: [-200, -100], alert: { noticedAt: at(-180) } }));
    analysis.suspects[0].title.en = 'keeps crashing';
    expect(answerOf(analysis, 'en').headline).toBe('orders-db keeps crashing (now over)');
  });

  it('is not that it is healthy or has recovered, when its metrics have stopped', () => {
    for (const input of [stack({ slow: [999, 999] }), stack({ lock: [-300, -200] })])
      expect(analyze({ ...input, noticedAt: at(600), until: at(700) }).condition).toBeUndefined();
  });

  it('does not call a service down for one replica of three', () => {
    const extra = ({ signal }) => [
      signal('process', 'up', { job: 'orders', instance: 'app-4:8080' }, during(-60, 999, 0, 1)),
    ];
    const [{ title, reason }] = analyze(stack({ lock: [999, 999], slow: [-60, 999], extra })).suspects;
    expect(title.en).toBe('has lost 1 of its 4 replicas');
    expect(reason.en).toContain('cannot reach orders (replica app-4:8080)');
  });
});

describe('no cause is named', () => {
  const asked = (from, to) => ({ alert: null, query: 'Is orders slow?', noticedAt: at(from), until: at(to) });
  const withoutPage = (input) => ({ ...input, telemetry: input.telemetry.slice(1) });

  it('for a lock that hurts nobody', () => {
    const { verdict, condition, normal } = analyze(stack({ slow: [999, 999] }));
    expect(verdict).toBe('inconclusive');
    expect(condition).toEqual({ state: 'healthy', name: 'orders' });
    expect(normal[0].en).toMatch(/^Requests to orders took at most [\d.]+ ms \(mean\)\.$/);
    expect(normal[1].en).not.toContain('orders-db');
  });

  it('for a window that begins after the fault ended, or ends before it began', () => {
    const lock = [-300, -200];
    expect(verdictOf(withoutPage(stack({ lock, alert: asked(-280, -220) })))).toEqual(BLOCKED);
    expect(verdictOf(withoutPage(stack({ lock, alert: asked(-140, -20) })))).toBeNull();
    expect(verdictOf(withoutPage(stack({ lock, alert: asked(-800, -700) })))).toBeNull();
  });

  it('where the only lock is in a database that did not follow the load', () => {
    const extra = ({ postgres }) => postgres({ job: 'reports-db', instance: 'db-2:9187' }, [-60, 999], 50);
    expect(verdictOf(stack({ lock: [999, 999], slow: [-60, 999], extra }))).toBeNull();
  });

  it('for a busy worker beside a slow service', () => {
    const extra = (make) => busyNeighbour(make, 'no');
    expect(verdictOf(stack({ lock: [999, 999], slow: [-60, 999], extra }))).toBeNull();
  });

  it('where the lock had been there for minutes while all was well', () => {
    expect(verdictOf(stack({ lock: [-700, 999], slow: [-60, 999] }))).toBeNull();
  });
});

it.each([0.002, 0.03])('does not put seconds of delay down to a leaking neighbour that answers in %s s', (seconds) => {
  const labels = { job: 'reports', instance: 'app-9:8080' };
  const extra = ({ series, signal }) => [
    signal('process', 'up', labels, 1),
    signal('process', 'memory', labels, (second) => 2e7 + Math.max(0, second + 60) * 6e6),
    series('http_request_duration_seconds_count:rate', labels, 20),
    series('http_request_duration_seconds:mean', labels, noisy(during(-60, 999, seconds, 0.002), 'reports')),
  ];
  const { verdict, suspects } = analyze(stack({ lock: [999, 999], slow: [-60, 999], extra }));
  expect(verdict === 'root_cause' && suspects[0].name).not.toBe('reports');
});

it('does not blame a lock that began only after the alert had fired', () => {
  const lockedFrom = (second) => verdictOf(stack({ lock: [second, 999], slow: [-20, 999], now: 60 }));
  expect(lockedFrom(-20)).toEqual(['postgres.blocked', 'db-1:9187']);
  expect(lockedFrom(15)).toBeNull();
});

describe('an alert whose expression goes on holding after the trouble', () => {
  /** Its range is five minutes, and it fires ten seconds before the diagnosis. */
  function firingSince(second, options) {
    const input = stack(options);
    const [term] = input.telemetry[0].page.terms;
    const [series] = term.series;
    term.expression = 'p95[5m]';
    series.values = series.times.map((time) => (time >= at(second) ? 2 : 0.02));
    return { ...input, until: null };
  }
  const restart = ({ signal }) =>
    [1, 2, 3].map((replica) =>
      signal('process', 'started', { job: 'orders', instance: `app-${replica}:8080` }, during(-130, 999, 9000, 100)),
    );

  it('is put down to what happened while the requests were bad, and not to the restart that ended it', () => {
    const { verdict, suspects, condition } = analyze(firingSince(-195, { lock: [-200, -130], extra: restart }));
    expect([verdict, suspects[0].cause, condition]).toEqual(['root_cause', 'postgres.blocked', undefined]);
    expect(suspects[0].impact.text.en).toContain('requests to orders took');
  });

  it('is not put down to a lock that ended while the requests stayed bad', () => {
    expect(verdictOf(firingSince(-195, { lock: [-200, -130], slow: [-200, 999] }))).toBeNull();
  });
});

describe('slow requests that show as a replica comes back', () => {
  const verdictAfter = (scrapeTime) => {
    const labels = { job: 'orders', instance: 'app-4:8080' };
    const extra = ({ signal }) => [
      signal('process', 'up', labels, during(-130, -25, 0, 1)),
      signal('process', 'scrapeTime', labels, during(-130, -25, scrapeTime, 0.01)),
    ];
    return verdictOf(stack({ lock: [-20, 999], extra }));
  };

  it('waited in that replica if it was frozen, so a lock that begins with them is aftermath', () => {
    expect(verdictAfter(4)).toEqual(['process.unresponsive', 'app-4:8080']);
  });

  it('have another cause if it was stopped, and so held none', () => {
    expect(verdictAfter(0.001)).toEqual(BLOCKED);
  });
});

describe('a standby that falls behind, as its primary reports it', () => {
  const suspectWith = (reported) => {
    const primary = { job: 'orders-db', instance: 'db-1:9187', ...reported };
    const extra = ({ signal, postgres }) => [
      ...postgres({ job: 'reads-db', instance: '10.0.0.2:9187' }, [999, 999], during(-500, -400, 150, 60)),
      signal('postgres', 'unreplayed', primary, (second) => Math.max(0, second + 60) * 1e5),
    ];
    const { suspects } = analyze(stack({ lock: [999, 999], slow: [-60, 999], extra }));
    const { name, title } = suspects.find(({ cause }) => cause === 'postgres.replication_lag');
    return `${name} ${title.en}`;
  };

  it.each([
    [{ application_name: 'reads-db', client_addr: '127.0.0.1' }, 'reads-db is falling behind in replication'],
    [{ application_name: 'walreceiver', client_addr: '10.0.0.2' }, 'reads-db is falling behind in replication'],
    [{ application_name: 'walreceiver', client_addr: '10.0.0.9' }, 'orders-db has a replica that is falling behind'],
  ])('with the labels %j, is told as "%s"', (labels, sentence) => {
    expect(suspectWith(labels)).toBe(sentence);
  });
});

describe('a cache that goes down as the database locks', () => {
  const suspectsWith = (queries) => {
    const cache = { job: 'sessions', instance: 'cache-1:9121' };
    const extra = ({ signal, postgres }) => [
      signal('process', 'up', cache, 1),
      signal('redis', 'up', cache, during(-60, 999, 0, 1)),
      ...postgres({ job: 'ledger', instance: 'db-2:9187' }, [-60, 999], queries),
    ];
    return analyze(stack({ lock: [999, 999], slow: [-60, 999], extra })).suspects;
  };
  const load = during(-500, -400, 150, 60);

  it('is the likely cause if the database gets more queries, but no surer while its edge is only assumed', () => {
    const [{ name, confidence }] = suspectsWith((second) => load(second) + during(-60, 999, 300, 0)(second));
    expect([name, levelOf(confidence)]).toEqual(['sessions', 'medium']);
  });

  it('does not account for the lock if the database gets no more', () => {
    expect(suspectsWith(load)[0].name).toBe('ledger');
  });
});

describe('a locked database in another namespace, with nothing to show who uses it', () => {
  const verdictAmong = (namespaces) => {
    const extra = ({ postgres }) =>
      namespaces.flatMap((namespace, index) =>
        postgres({ namespace, job: `db-${index}`, instance: `pg-${index}:9187` }, index ? [999, 999] : [-60, 999], 60),
      );
    const input = stack({ lock: [999, 999], slow: [-60, 999], extra });
    const [page, { metrics }] = input.telemetry;
    const steady = metrics
      .filter(({ labels }) => labels.job !== 'orders-db' && labels.job !== 'edge')
      .map((one) => ({
        ...one,
        labels: { namespace: 'shop', ...one.labels },
        values: one.name.endsWith(':rate') ? one.values.map(() => 10) : one.values,
      }));
    return verdictOf({ ...input, telemetry: [page, { metrics: steady }] })?.[0] ?? null;
  };

  it("is taken for another team's where each of several namespaces, the service's among them, has its own", () => {
    expect(verdictAmong(['billing', 'shop', 'search'])).toBeNull();
  });

  it.each([
    ['only one other namespace has any', ['data', 'shop', 'data']],
    ["the service's namespace has none", ['billing', 'search', 'mail']],
  ])('may be the cause where %s', (_why, namespaces) => {
    expect(verdictAmong(namespaces)).toBe('postgres.blocked');
  });
});

describe('a proxy that fails its requests at once', () => {
  const cutOff = (up, mendedAt = 999, now = 0) => {
    const errors = during(-60, mendedAt, 0.9, 0);
    const extra = ({ series, signal }) => [
      signal('caddy', 'entryErrors', { job: 'gate', instance: 'gate:2019' }, errors),
      signal('caddy', 'entryRequests', { job: 'gate', instance: 'gate:2019' }, 12),
      signal('caddy', 'entryLatency', { job: 'gate', instance: 'gate:2019' }, 0.02),
      signal('caddy', 'slotUp', { job: 'gate', instance: 'gate:2019', server: 'cart:80', slot: 'cart:80' }, 1),
      signal('process', 'up', { job: 'cart', instance: 'cart:80' }, up),
      series(
        'http_request_duration_seconds_count:rate',
        { job: 'cart', instance: 'cart:80' },
        during(-60, mendedAt, 0, 12),
      ),
    ];
    const labels = { alertname: 'HighErrorRate', job: 'gate' };
    const { telemetry, ...question } = stack({ lock: [999, 999], extra, now });
    return analyze({ ...question, alert: { labels, annotations: {} }, telemetry: telemetry.slice(1) }).suspects[0];
  };

  it('is the cause while the service behind it is up and gets none', () => {
    expect(cutOff(1)).toMatchObject({ name: 'gate', cause: 'proxy.cannot_reach' });
  });

  it('is still the cause when it has been fixed by the time of the diagnosis', () => {
    expect(cutOff(1, 20, 60)).toMatchObject({ name: 'gate', cause: 'proxy.cannot_reach' });
  });

  it('is not the cause if that service was down, even though it is back', () => {
    expect(cutOff(during(-70, -5, 0, 1))).toMatchObject({ name: 'cart' });
  });
});

describe('a slow service with no mechanism beneath it', () => {
  const reasonWith = (routes) => {
    const extra = ({ signal }) =>
      Object.entries(routes).map(([route, curve]) => signal('process', 'route', { job: 'orders', route }, curve));
    const { telemetry, ...question } = stack({ lock: [999, 999], slow: [-60, 999], extra });
    const metrics = telemetry[1].metrics.filter(({ labels }) => labels.job !== 'orders-db');
    return analyze({ ...question, telemetry: [telemetry[0], { metrics }] }).suspects[0].reason.en;
  };
  const slow = during(-60, 999, 4, 0.02);

  it('has its one slow route named', () => {
    expect(reasonWith({ '/pay': slow, '/list': 0.02 })).toMatch(/Only one route of orders is slow: \/pay takes 4 s/);
  });

  it('has none named if all are slow, but for its health check', () => {
    expect(reasonWith({ '/pay': slow, '/list': slow, '/healthz': 0.001 })).not.toMatch(/route/);
    expect(reasonWith({ '/pay': slow, '/healthz': 0.001 })).not.toMatch(/route/);
  });
});

it('calls a service a lead, and no cause, while a store beneath it is unread', () => {
  const extra = ({ signal }) =>
    [1, 2, 3].map((replica) =>
      signal('process', 'cpu', { job: 'orders', instance: `app-${replica}:8080` }, during(-60, 999, 0.9, 0.05)),
    );
  const input = stack({ lock: [999, 999], slow: [-60, 999], extra });
  expect(verdictOf(input)).toEqual(['process.cpu', undefined]);
  const { verdict, suspects, unexamined } = analyze({
    ...input,
    telemetry: [...input.telemetry, { unread: ['redis'] }],
  });
  expect([verdict, suspects[0].cause]).toEqual(['inconclusive', 'process.cpu']);
  expect(unexamined[0].en).toMatch(/^Redis was not examined/);
});

it('takes a release for a coincidence beside a mechanism beneath it', () => {
  const extra = ({ signal }) =>
    [1, 2, 3].map((replica) =>
      signal('process', 'started', { job: 'orders', instance: `app-${replica}:8080` }, during(-65, 999, 9000, 100)),
    );
  expect(verdictOf(stack({ extra }))).toEqual(BLOCKED);
  expect(verdictOf(stack({ lock: [999, 999], slow: [-60, 999], extra }))).toEqual(['process.restarted', undefined]);
});

it('does not take the pods of a StatefulSet, which keep their names, for a rollout that never came up', () => {
  const memory = (service, pod, from) => {
    const times = Array.from({ length: 40 - from }, (_, index) => at((index + from - 39) * 60));
    return {
      name: 'container_memory_working_set_bytes',
      labels: { service, pod },
      times,
      values: times.map(() => 1e8),
    };
  };
  const metrics = [
    memory('ledger', 'ledger-0', 0),
    memory('web', 'web-7c9d6b5f4d-b2x7q', 0),
    memory('web', 'web-6b8c5d4f7f-k9m4z', 30),
  ];
  const changes = ['ledger', 'web'].map((service) => ({
    time: new Date(at(-560)).toISOString(),
    service,
    kind: 'deploy',
    description: '',
  }));
  const input = {
    ...stack(),
    alert: { labels: { service: 'ledger' }, annotations: {} },
    noticedAt: at(-300),
    telemetry: [{ metrics, changes }],
  };
  expect(analyze(input).verdict).toBe('inconclusive');
});

describe('what a database says of itself', () => {
  const blocker = { id: 4711, application: 'nightly-import', table: 'orders', idle: true, waiting: 14 };
  const locked = (fields = {}, lock = {}) => ({
    technology: 'postgres',
    name: 'Main',
    address: 'db-1:5432',
    readAt: at(125),
    blockers: [{ ...blocker, since: at(-60), waitingSince: at(-58), waitersAreNamed: true, ...lock }],
    clients: [{ application: 'reports', count: 14, idle: 0 }],
    ...fields,
  });
  const withReading = (input, ...databases) => ({ ...input, telemetry: [...input.telemetry, { databases }] });
  const alone = (fields = {}) => ({ ...stack(), until: null, telemetry: [], ...fields });
  const unwatched = (options) => {
    const input = stack(options);
    const [page, { metrics }] = input.telemetry;
    return { ...input, telemetry: [page, { metrics: metrics.filter(({ labels }) => labels.job !== 'orders-db') }] };
  };
  const causeOf = (input) => verdictOf(input)?.[0] ?? null;
  const DETAIL = 'Process 4711 of nightly-import has held a lock on orders for 3 minutes, and 14 wait behind it.';
  const ELSEWHERE = { name: 'warehouse', address: 'db-9:5432' };

  it.each([
    ['by its host', {}],
    ['by its name', { name: 'orders-db', address: 'db.example:5432' }],
    ['as the only one that shows the same', { address: 'db.example:5432' }],
  ])('joins the cause that the metrics give, %s', (_how, fields) => {
    const { suspects } = analyze(withReading(stack(), locked(fields)));
    expect(suspects.map(({ name }) => name)).toEqual(['orders-db']);
    expect(suspects[0].reason.en).toMatch(/^A transaction that holds a lock/);
    expect(suspects[0].reason.en).toContain(DETAIL);
  });

  it('answers a question that knows it by the name of its connection', () => {
    const [, metrics] = stack({ slow: [999, 999] }).telemetry;
    const asked = { ...alone({ alert: null, query: 'Is anything wrong with Main?' }), telemetry: [metrics] };
    expect(verdictOf(withReading(asked, locked()))).toEqual(BLOCKED);
  });

  it.each([
    ['Why is the database slow?', 'root_cause', 1],
    ['Why are reports slow?', 'root_cause', 1],
    ['Is anything wrong?', 'root_cause', 1],
    ['Why is search slow?', 'inconclusive', 1],
    ['Why is reads-db slow?', 'inconclusive', 0],
  ])('answers "%s" with %s where there are only databases', (query, expected, listed) => {
    const well = locked({ name: 'reads-db', address: 'db-2:5432', blockers: [] });
    const { verdict, suspects } = analyze(withReading(alone({ alert: null, query }), locked(), well));
    expect([verdict, suspects.length]).toEqual([expected, listed]);
  });

  it('is the cause by itself, with no metrics at all', () => {
    const { verdict, onset, suspects } = analyze(withReading(alone(), locked({ name: 'orders-db' })));
    expect([verdict, Date.parse(onset)]).toEqual(['root_cause', at(-60)]);
    expect(suspects[0].reason.en).toContain(DETAIL);
    expect(suspects[0].reason.zh).toContain('nightly-import 的进程 4711');
  });

  it.each([
    ['lists the service by name', { clients: [{ application: 'orders', count: 14, idle: 0 }] }, {}],
    ['lists its address', { clients: [{ address: 'app-2', count: 14, idle: 0 }] }, {}],
    ['has nameless sessions that began to wait with the symptom', { clients: [] }, { waitersAreNamed: false }],
  ])('is the cause where no exporter watches it, if it %s', (_why, fields, lock) => {
    expect(causeOf(withReading(unwatched(), locked(fields, lock)))).toBe('postgres.blocked');
  });

  it.each([
    ['with no metrics', alone()],
    ['beside a slow service', unwatched()],
    ['beside a healthy database', stack({ lock: [999, 999], slow: [-60, 999] })],
    ['beside a blocked database', stack({ lock: [-300, 999] })],
  ])('leaves the verdict alone as a bystander, %s', (_where, input) => {
    const { verdict, suspects } = analyze(withReading(input, locked(ELSEWHERE)));
    expect(verdictOf(withReading(input, locked(ELSEWHERE)))).toEqual(verdictOf(input));
    expect(verdict === 'root_cause' ? suspects[0].reason.en : '').not.toContain('4711');
  });

  it('changes nothing while it is well', () => {
    expect(analyze(withReading(unwatched(), locked({ blockers: [] })))).toEqual(analyze(unwatched()));
  });

  it.each([
    ['began after the alert', alone(), { since: at(100), waitingSince: at(100) }],
    ['began long before the symptom', unwatched(), { since: at(-800), waitingSince: at(-800) }],
    ['was read long after the range that was asked about', alone({ until: at(-900), noticedAt: at(-1000) }), {}],
    ['blocks a service that is well', unwatched({ slow: [999, 999] }), {}],
  ])('is no verdict if its lock %s', (_why, input, lock) => {
    expect(causeOf(withReading(input, locked({ name: 'orders-db' }, lock)))).not.toBe('postgres.blocked');
  });

  it('lists the databases that metrics cover and that need no closer look', () => {
    const extra = ({ postgres }) => postgres({ job: 'stock-db', instance: 'db-2:9187' }, [999, 999], 5);
    expect(analyze(stack({ extra })).unsuspected.map(({ name }) => name)).toEqual(['stock-db']);
  });
});

describe('the account of an entity that was not named', () => {
  const archive = { job: 'archive', instance: 'db-2:9187' };
  const beside = (lock, more = {}) => stack({ extra: ({ postgres }) => postgres(archive, lock, 5), ...more });
  const reasonFor = (name, input) => accountFor({ name }, input).reason;

  it('tells the cause, its victim, a normal store and a stranger apart', () => {
    const input = beside([0, 0]);
    expect(['orders-db', 'orders', 'archive', 'ledger'].map((name) => reasonFor(name, input))).toEqual([
      'named',
      'victim',
      'normal',
      'not_read',
    ]);
  });

  it('says that a victim is only taken for one, where no metric shows the edge', () => {
    const latency = noisy(during(-60, 999, 2, 0.02), 'mailer');
    const input = stack({
      extra: ({ series }) => [series('http_request_duration_seconds:mean', { job: 'mailer' }, latency)],
    });
    expect(accountFor({ name: 'mailer' }, input).text.en).toContain('no metric or trace shows that it depends on');
    expect(accountFor({ name: 'orders' }, input).text.en).toContain('the trouble in orders-db accounts for it');
  });

  it('says when its trouble began too late or too early', () => {
    const later = accountFor({ name: 'archive' }, beside([30, 999], { now: 120 }));
    expect(later).toMatchObject({ reason: 'later', suggestion: null });
    expect(later.findings[0].entity.name).toBe('archive');
    expect(reasonFor('archive', beside([-300, 999]))).toBe('earlier');
  });

  it('offers the missing edge, with which the same data names it', () => {
    const input = beside([-60, 999], { lock: [0, 0], slow: [-60, 999] });
    const { reason, suggestion } = accountFor({ name: 'archive' }, input);
    expect([reason, verdictOf(input)]).toEqual(['unlinked', null]);
    expect(suggestion.declarations).toEqual([{ kind: 'edge', entity: { name: 'orders' }, other: { name: 'archive' } }]);
    const fixed = { ...input, telemetry: [...input.telemetry, { declarations: suggestion.declarations }] };
    expect(analyze(fixed)).toMatchObject({ verdict: 'root_cause', suspects: [{ name: 'archive' }] });
  });
});

describe('a question about a service that was down, and so reported no failures', () => {
  const mailer = { job: 'mailer', instance: 'mail-1:8080' };
  function ask(from, to) {
    const extra = ({ series, signal }) => [
      signal('process', 'up', mailer, during(from, to, 0, 1)),
      series('http_request_duration_seconds_count:rate', mailer, 5),
      series('http_request_duration_seconds:mean', mailer, noisy(0.02, 'mailer')),
    ];
    const { telemetry, ...question } = stack({ lock: [0, 0], extra });
    const asked = { alert: null, query: 'Was mailer down?', noticedAt: at(-60), telemetry: telemetry.slice(1) };
    return analyze({ ...question, ...asked });
  }

  it('names it, and does not call it healthy', () => {
    const { verdict, suspects, condition } = ask(-50, -5);
    expect([verdict, suspects[0].name, suspects[0].fault, condition]).toEqual([
      'root_cause',
      'mailer',
      'down',
      undefined,
    ]);
  });

  it('tells it in the past tense, and with its end, only once it is back', () => {
    const { headline, lines } = answerOf(ask(-50, -15), 'en');
    expect(headline).toBe('mailer was down');
    expect(lines.map(({ text }) => text)).toEqual([
      'What was seen at the time: Since 11:59:10 UTC, Prometheus cannot reach mailer.',
      'That outage ended at 11:59:45 UTC, and has not come back in the data that was read.',
    ]);
    expect(answerOf(ask(-50, 999), 'en').headline).toBe('mailer is down');
  });

  it('takes no notice of one missed scrape', () => {
    expect(ask(-50, -45).condition).toMatchObject({ state: 'healthy' });
  });
});

it('keeps the symptom of an alert that is diagnosed a minute later, when the fault has already ended', () => {
  const input = stack({ step: 10, now: 60, lock: [-60, 15], alert: { noticedAt: at(0) } });
  const { suspects } = analyze(input);
  expect(verdictOf(input)).toEqual(['postgres.blocked', 'db-1:9187']);
  expect(suspects[0].impact.text.en).toContain('requests to orders');
});
