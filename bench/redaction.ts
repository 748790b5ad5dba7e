// The redactor's CPU time against parsing the same JSON, and its growth on hostile text: `npm run bench -- redaction`.
import { redact, redactDeep, streamRedactor } from '@inquest/redaction';

const MB = 1_000_000;
/** Each starts a rule again and again without letting it finish. */
const HOSTILE = [
  'password=',
  'token="\\',
  'x://a:',
  'x://',
  'curl ',
  'mysql ',
  'docker login ',
  '-----BEGIN PRIVATE KEY-----',
  '--a-pass',
  '<token',
  'eyJa-',
  ' sk-a',
  'cookie:',
  'bearer a',
  'a:@tcp',
  'token=a,',
  'token=\\"\\\\',
  'token  ',
  'token: |\n ',
  '[[token,"a',
  'token%3D',
  'token:[a',
  'token a1',
  '密码:请',
  'token: $(',
  '| token ',
  'token: `',
];

function cpuMs(work: () => unknown): number {
  work();
  const start = process.cpuUsage();
  work();
  const { user, system } = process.cpuUsage(start);
  return Math.max(0.1, (user + system) / 1000);
}

const alert = (index: number): object => ({
  labels: {
    alertname: 'HighErrorRate',
    service: `service-${index % 50}`,
    pod: `cart-7d9f8b6c5d-${index}`,
    namespace: 'shop',
    severity: 'critical',
  },
  annotations: {
    summary: `More than 5% of the requests to service-${index % 50} fail`,
    runbook_url: 'https://wiki.example.com/runbooks/errors',
  },
});
const line = (index: number): object => ({
  time: index,
  message: `GET /cart/${index} 500 in 12 ms trace=4bf92f3577b34da6a3ce929d0e0e4736${index % 20 ? '' : ' dsn=postgres://cart:hunter22@db/shop'}`,
});

console.table(
  Object.entries({ alerts: alert, 'log lines': line }).flatMap(([input, itemAt]) =>
    [10_000, 100_000].map((count) => {
      const json = JSON.stringify(Array.from({ length: count }, (_, index) => itemAt(index)));
      const items: unknown = JSON.parse(json);
      const floor = cpuMs(() => JSON.parse(json));
      const spent = cpuMs(() => redactDeep(items));
      return {
        input,
        count,
        'a second': Math.round((count / spent) * 1000),
        'times JSON.parse': Number((spent / floor).toFixed(1)),
      };
    }),
  ),
);
console.table(
  [2000, 20_000].map((count) => {
    const pieces = Array.from({ length: count }, (_, index) =>
      index % 50 ? ` word${index % 7}` : ' a token expired.',
    );
    return { 'pieces of a streamed reply': count, ms: Math.round(cpuMs(() => pieces.map(streamRedactor()))) };
  }),
);
// All hints first, so that every rule runs over the whole text.
const costOf = (unit: string, size: number): number => {
  const text = `${HOSTILE.join('\n')}\n${unit.repeat(size / unit.length)}`;
  return cpuMs(() => redact(text));
};
console.table(
  HOSTILE.map((unit) => {
    const small = costOf(unit, MB / 10);
    const large = costOf(unit, MB);
    return { repeated: unit, 'ms for 1 MB': Math.round(large), 'times a tenth': Number((large / small).toFixed(1)) };
  }),
);
