import fc from 'fast-check';
import { formatValue } from '@inquest/analysis';
import { check } from './check';

const since = '2026-03-10T14:05:20.000Z';
const exhibit = (number, kind, fields) => ({
  id: `e${number}`,
  number,
  kind,
  status: 'ok',
  title: '',
  excerpt: '',
  query: null,
  from: null,
  to: null,
  finding: null,
  ...fields,
});
const finding = (number, name, en, fields) =>
  exhibit(number, 'finding', {
    finding: { kind: 'metric', entity: { name, labels: {} }, signal: 'signal', text: { en, zh: '' }, since, ...fields },
  });
const shift = (number, name, what, normal, now, unit) =>
  finding(
    number,
    name,
    `${name}: ${what} ${now > normal ? 'rose' : 'fell'} from ${formatValue(normal, unit)} to ${formatValue(now, unit)} at 14:05:20 UTC.`,
    { direction: now > normal ? 'up' : 'down', normal, now, unit },
  );

const file = {
  actions: [],
  evidence: [
    exhibit(1, 'alert', {
      title: 'Alert: WebSlow · web',
      excerpt: 'summary: web is slow\nservice=web',
      from: '2026-03-10T14:08:00.000Z',
    }),
    shift(2, 'billing', 'latency', 0.0202, 0.797, 'seconds'),
    shift(3, 'quoteservice', 'memory use', 100 * 2 ** 20, 310 * 2 ** 20, 'bytes'),
    shift(4, 'billing', 'the success rate', 1, 0.624, 'ratio'),
    finding(
      5,
      'billing',
      'billing: the error "pool exhausted" is new since 14:05:20 UTC: 116 lines, against 0 in all the time before.',
      { kind: 'log', direction: 'new' },
    ),
    exhibit(6, 'result', {
      status: 'empty',
      title: 'Logs: search',
      excerpt: 'No lines matched.',
      query: '{service="quoteservice"}',
    }),
    exhibit(7, 'result', { status: 'failed', excerpt: 'billing: refused' }),
    exhibit(8, 'document', { title: 'web.md', excerpt: 'If billing is slow, restart it.' }),
    exhibit(9, 'result', { title: 'Metrics: query', excerpt: 'no series of note', query: 'up > 4711' }),
    exhibit(10, 'result', {
      excerpt: 'db_wait_seconds:mean{service="billing"} min 0.01, max 0.52, oldest to newest: 0.01 0.012 0.5',
    }),
    finding(11, 'cart', 'cart: its pods cannot start, because the ConfigMap cart-settings does not exist.', {
      kind: 'state',
    }),
    exhibit(12, 'result', {
      query: 'kubectl get pods -n shop -o wide',
      excerpt:
        'Namespace | Name | Ready | Status\nshop | mail-relay-0 | 0/1 | OOMKilled\nshop | search-api-0 | 1/1 | Running',
    }),
    exhibit(13, 'result', { excerpt: 'Sessions that block others: none.\nConnections: 12 of 100, with this one.' }),
    finding(14, 'cart', 'cart: 2 pods restarted at 14:05:20 UTC.', { kind: 'state' }),
    exhibit(15, 'result', {
      query: 'kubectl describe pods search-api-0 -n shop',
      excerpt: 'events:\n  - Readiness probe failed\nspec:\n  livenessProbe:\n    periodSeconds: 5',
    }),
  ],
};
function problemsOf(written, kind = 'claim', fields = {}, facts = file) {
  const cites = [...written.matchAll(/\[E(\d+)\]/g)].map(([, number]) => Number(number));
  return (
    check({ kind, text: written.replace(/ ?\[E\d+\]/g, ''), cites, ...fields }, facts, 'en').problems?.join(' ') ?? ''
  );
}

it.each([
  'billing latency rose from 20 ms to 0.8 s at 14:05 UTC. [E2]',
  'Around 2:05 PM on March 10, billing became about 40x slower. [E2]',
  'Latency on billing went from 20 to 797 ms, and the quote service more than tripled its memory. [E2][E3]',
  "billing's success rate dropped by 37.6 points, to 62%. [E4]",
  'billing logged "Pool exhausted" 116 times; it had never done so before. [E5]',
  'The alert on web fired about 3 minutes after billing slowed down. [E1][E2]',
  'The search of quoteservice returned no lines. [E6]',
  'The database wait of billing rose to 500 ms. [E10]',
  "billing's connection pool is exhausted. [E5]",
  'cart cannot start, because the ConfigMap cart-settings does not exist. [E11]',
  'The pods of cart cannot start without the `cart-settings` config map. [E11]',
  'Pod mail-relay-0 ran out of memory. [E12]',
  'The readiness probe of pod search-api-0 failed. [E15]',
  'The runbook says to restart billing. [E8]',
  '14点05分起，billing 的延迟从 20 毫秒升至约 800 毫秒。[E2]',
  'quoteservice 的内存增长到原来的三倍，达到 310 MB。[E3]',
])('verifies: %s', (claim) => expect(problemsOf(claim)).toBe(''));

it.each([
  ['billing is slow.', 'cites no evidence'],
  ['billing is slow. [E99]', 'E99 does not exist'],
  ['billing refused. [E7]', 'E7 failed'],
  ['quoteservice latency rose. [E2]', 'does not name quoteservice'],
  ['Latency rose on ledger. [E2]', 'does not name what'],
  ['billing latency rose because of ledger-db. [E2]', 'does not name ledger-db'],
  ['billing CPU rose. [E2]', 'not about CPU'],
  ['billing latency rose to 950 ms. [E2]', 'figure 950 ms'],
  ['billing latency rose to 797 s. [E2]', 'figure 797 s'],
  ['billing latency went from 797 ms to 20 ms. [E2]', 'figure 797 ms'],
  ['billing memory rose to 310 MiB, and quoteservice latency to 797 ms. [E2][E3]', 'figure 310 MiB'],
  ['The value is 4711. [E9]', 'figure 4711'],
  ['billing latency rose at 14:12. [E2]', 'time 14:12'],
  ['billing latency rose on 2026-03-09. [E2]', 'time 2026-03-09'],
  ['billing logged "disk full". [E5]', 'quotation'],
  ['The database wait of billing fell. [E10]', 'does not show "fell"'],
  ['billing latency fell. [E2]', 'does not show "fell"'],
  ['billing 的成功率上升了。[E4]', 'does not show "上升"'],
  ["billing latency didn't rise. [E2]", 'denies'],
  ['billing 的延迟保持稳定。[E2]', 'denies'],
  ['The search found no errors, so quoteservice is healthy. [E6]', 'empty result'],
  ['billing is slow. [E8]', 'document'],
  ['cart restarted after it was OOMKilled. [E14]', 'mechanism "OOMKilled"'],
  ['cart 因内存溢出而重启。[E14]', 'mechanism "内存溢出"'],
  ['quoteservice has a memory leak. [E3]', 'mechanism "leak"'],
  ['billing latency rose because of a full table scan. [E2]', 'mechanism "table scan"'],
  ['Pod search-api-0 was OOMKilled. [E12]', 'mechanism "OOMKilled"'],
  ['The liveness probe of pod search-api-0 failed. [E15]', 'mechanism "liveness"'],
  ['Sessions wait for a lock. [E13]', 'mechanism "lock"'],
  ['The connections are exhausted. [E13]', 'mechanism "connections are exhausted"'],
  ['cart cannot start, because the Secret cart-settings does not exist. [E11]', 'has no Secret cart-settings'],
  ['cart cannot start, because the ConfigMap cart-options does not exist. [E11]', 'has no ConfigMap cart-options'],
  ['cart cannot start, because the ConfigMap flags does not exist. [E11]', 'has no ConfigMap flags'],
  ['cart 的 ConfigMap cart-options 不存在。[E11]', 'has no ConfigMap cart-options'],
  ['The pods of cart cannot start, because of a network policy. [E11]', 'has no NetworkPolicy'],
  ['Node mail-relay is running. [E12]', 'has no Node mail-relay'],
  ['billing is haunted by gremlins. [E2]', 'does not say this'],
  ['billing was slow and has been restarted. [E2][E8]', 'No approved call'],
  ['billing 延迟升高，已回滚。[E2]', 'No approved call'],
])('refuses: %s', (claim, why) => expect(problemsOf(claim)).toContain(why));

it('takes as a cause only what telemetry shows a fault in', () => {
  const cause = (blames, written) => problemsOf(written, 'cause', { blames });
  expect([cause('billing', 'It is slow. [E2]'), cause('web', 'web is slow. [E1]')]).toEqual([
    '',
    'Its evidence shows nothing wrong with web.',
  ]);
});

it('keeps the kind of fault that a cause names only if its evidence is about that', () => {
  const kept = (fault) =>
    check({ kind: 'cause', blames: 'billing', fault, text: 'It is slow.', cites: [2] }, file, 'en').fault;
  expect(['latency', 'release', 'down'].map(kept)).toEqual(['latency', undefined, undefined]);
});

it('takes a mechanism that the engine worked out from the finding that is cited', () => {
  const evidence = file.evidence.map((each) =>
    each.number === 3 ? { ...each, mechanisms: ['leaking memory'] } : each,
  );
  expect(problemsOf('quoteservice has a memory leak. [E3]', 'claim', {}, { ...file, evidence })).toBe('');
});

it('lets advice through, unless it says that it was done without an approved call', () => {
  const approved = { ...file, actions: [{ stepId: 's', tool: 'restart_pod', arguments: {} }] };
  expect(problemsOf('Restart billing.', 'suggestion')).toBe('');
  expect(problemsOf('I restarted billing; watch it.', 'suggestion')).toContain('No approved call');
  expect(problemsOf('I restarted billing; watch it.', 'suggestion', {}, approved)).toBe('');
  expect(problemsOf('I updated the firewall.', 'suggestion', {}, approved)).toContain('No approved call');
  expect(problemsOf('I rolled billing back.', 'suggestion', {}, approved)).toContain('No approved call');
});

it.each([
  'Restart billing, since its latency rose to 797 ms.',
  'Raise the pool of billing to 50, and wait 5-10 minutes.',
  'Add 2 replicas; if latency is still above 300 ms after 10 minutes, roll back.',
  'Run kubectl logs billing --tail=200 --since 15m | head -n 40, and check port 5432.',
  'Graph rate(errors_total[5m]) for the last 2 hours.',
  'Set a timeout of 3 s on billing.',
  'Look into the 116 errors of billing. [E5]',
  '将 billing 的连接池扩大到 50，观察 10 分钟。',
])('lets advice propose any figure: %s', (advice) => expect(problemsOf(advice, 'suggestion')).toBe(''));

it.each([
  ['Restart billing, since its latency rose to 950 ms.', '950 ms'],
  ['Restart billing: it has been slow for 45 minutes.', '45 minutes'],
  ['Clear the 4711 stuck connections of billing.', '4711'],
  ['Raise the pool from 17 to 50.', '17'],
  ['Add memory to quoteservice (now at 97%). [E3]', '97%'],
  ['Roll back the release of 13:10.', '13:10'],
  ['billing 的延迟已升至 950 毫秒，建议重启。', '950 毫秒'],
])('marks advice that gives a false figure as a fact: %s', (advice, figure) =>
  expect(problemsOf(advice, 'suggestion')).toMatch(new RegExp(`^The \\w+ ${figure} does not agree[^.]*\\.$`)),
);

describe("a query's result", () => {
  const problemsWith = (query, claim = 'billing has 4711 connections.', name = 'connections') => {
    const evidence = [exhibit(1, 'result', { query, excerpt: `${name}{service="billing"} 4711` })];
    return problemsOf(`${claim} [E1]`, 'claim', {}, { actions: [], evidence });
  };

  it.each([
    '4711',
    'vector(4711)',
    'label_replace(vector(4711), "service", "billing", "", "")',
    'label_replace(connections, "service", "billing", "", "")',
    'connections * 0 + 4711',
    'connections - connections + 4711',
    '4711 - up',
    '4711 / up',
    'connections{service="x"} or vector(4711)',
    'vector(4711) and on() up',
    'clamp_min(connections, 4711)',
    'sum(up ^ 0) * 4711',
    'time() - time() + 4711',
    'connections default 4711',
    '{service="billing"} | line_format "billing has 4711 connections"',
    'query {"query":"vector(4711)"}',
    `run_sql {"sql":"SELECT 'billing', 4711 AS connections FROM pg_stat_activity"}`,
  ])('proves nothing if the query wrote it: %s', (query) => expect(problemsWith(query)).toContain('of its own'));

  it.each([
    'sum by (service) (connections{code="500"}) > 100',
    'topk(3, max_over_time(connections[5m] offset 1h))',
    'histogram_quantile(0.99, rate(connections_bucket[5m])) unless on() vector(0)',
    'label_replace(connections, "service", "$1", "pod", "(.*)-.*")',
    'connections * on(pod) group_left(service) pod_info',
    'time() - connections',
    '{service="billing"} |= "4711" | json | line_format "{{.msg}}"',
    'logs {"service":"billing","limit":100,"status":"500"}',
    'run_sql {"sql":"SELECT datname, count(*) FROM pg_stat_activity GROUP BY 1"}',
  ])('stands if it was measured: %s', (query) => expect(problemsWith(query)).toBe(''));

  it('is read as it was before the query multiplied it', () => {
    expect(problemsWith('up * 4711')).toContain('figure 4711');
    const inMilliseconds = (claim) => problemsWith('wait_seconds * 1000', claim, 'wait_seconds');
    expect(inMilliseconds('billing waits 4711 ms.')).toBe('');
    expect(inMilliseconds('billing waits 4711 s.')).toContain('figure');
  });

  it('gets a verdict whatever the query is', () => {
    const piece = fc.oneof(
      fc.constantFrom('up', '(', ')', '-', ' * ', ' or ', '1', 'x {"query":"', '\\', '"'),
      fc.string(),
    );
    fc.assert(
      fc.property(fc.array(piece), (pieces) => typeof problemsWith(pieces.join('')) === 'string'),
      { seed: 14, numRuns: 300 },
    );
    expect(problemsWith(`up${'+1'.repeat(7000)}`)).toContain('of its own');
  });
});

it('takes any value rounded to two digits in any unit, and no value that is a third off', () => {
  const units = fc.constantFrom(['ms', 1e3], ['seconds', 1], ['毫秒', 1e3]);
  fc.assert(
    fc.property(
      fc.double({ min: 0.1, max: 90, noNaN: true }),
      units,
      fc.constantFrom(0.66, 1.34),
      (now, [unit, scale], off) => {
        const facts = { actions: [], evidence: [shift(1, 'billing', 'latency', 0.001, now, 'seconds')] };
        const says = (value) =>
          problemsOf(
            `billing latency rose to ${Number((value * scale).toPrecision(2))} ${unit}. [E1]`,
            'claim',
            {},
            facts,
          );
        expect(says(now)).toBe('');
        if (Number((now * off * scale).toPrecision(2)) > 1) expect(says(now * off)).toContain('figure');
      },
    ),
    { seed: 12, numRuns: 300 },
  );
});

it('gives a verdict on any text', () => {
  const piece = fc.oneof(
    fc.constantFrom('billing ', '14:05', '"', '1e999', '十十', ' not ', '倍', '(', '\\', '5 of 0'),
    fc.string({ unit: 'grapheme' }),
  );
  fc.assert(
    fc.property(fc.array(piece), fc.subarray([1, 2, 5, 6]), (pieces, cites) => {
      const { verification, problems } = check(
        { kind: 'cause', text: pieces.join(''), cites, blames: pieces[0] },
        file,
        'zh',
      );
      expect(verification).toBe(problems?.length ? 'unverified' : 'verified');
    }),
    { seed: 13, numRuns: 300 },
  );
});
