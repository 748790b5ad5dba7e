import { alertTitle, askedOf, titleOf } from './request';

const now = new Date('2026-03-10T16:30:00Z');
const ask = (input) => askedOf({ timeZone: 'UTC', ...input }, now);
const rangeOf = async (input) => {
  const { from, to } = await ask(input);
  return [from, to].map((time) => time?.toISOString().slice(8, 16) ?? null);
};

it('reads a time in the question, in the zone that is given', async () => {
  expect(await rangeOf({ query: 'slow at 14:00', timeZone: 'Asia/Shanghai' })).toEqual(['10T05:55', '10T06:15']);
});

it('keeps the moment that a question names, unless it is still to come', async () => {
  expect((await ask({ query: 'slow at 14:00' })).noticedAt).toEqual(new Date('2026-03-10T14:00:00Z'));
  expect((await ask({ query: 'slow from 14:00 to 14:20' })).noticedAt).toEqual(new Date('2026-03-10T14:00:00Z'));
  expect((await ask({ query: 'slow at 16:32' })).noticedAt.getTime()).toBeLessThan(now.getTime());
});

it('prefers a given range to a time in the question', async () => {
  expect(await rangeOf({ query: 'slow at 14:00', from: '2026-03-10T10:00:00Z' })).toEqual(['10T10:00', null]);
});

it.each([
  [{}, 'give a question, an alert or a service'],
  [{ query: 'x', from: '2026-03-10T12:00:00Z', to: '2026-03-10T11:00:00Z' }, 'must be before `to`'],
  [{ query: 'x', from: '2026-03-11T12:00:00Z' }, 'must be in the past'],
  [{ query: 'x', from: '2026-01-01T00:00:00Z' }, '7 days at most'],
  [{ query: 'slow for the last 8 days' }, '7 days at most'],
  [{ query: 'x', timeZone: 'Mars/Olympus' }, 'IANA zone'],
  [{ alert: { labels: {}, annotations: {} } }, 'has no name'],
])('refuses %j, and says why', async (input, reason) => {
  await expect(ask(input)).rejects.toThrow(reason);
});

it.each(['0001-01-01T00:00:00Z', '2030-01-01T00:00:00Z'])(
  'takes an alert that says it began at %s as noticed now',
  async (startsAt) => {
    expect((await ask({ alert: { labels: { alertname: 'Down' }, annotations: {}, startsAt } })).noticedAt).toEqual(now);
  },
);

it('keeps a secret in a question out of what is stored', async () => {
  const asked = await ask({ query: 'why does postgres://app:hunter2hunter2@db/shop refuse?' });
  expect(JSON.stringify([asked, titleOf(asked)])).not.toContain('hunter2');
});

it.each([
  [{ service: 'checkout', pod: 'web-0' }, 'Down · checkout'],
  [{ service: 'kube-state-metrics', pod: 'ledger-7d9f8c6b5d-x2x4z' }, 'Down · ledger'],
  [{ service: 'kube-state-metrics', pod: 'kube-state-metrics-0', node: 'worker-3' }, 'Down · worker-3'],
  [{ job: 'checkout' }, 'Down · checkout'],
  [{ service: 'node-exporter' }, 'Down · node-exporter'],
])('titles an alert with the labels %j by what is broken, not by what reported it', (labels, title) => {
  expect(alertTitle({ name: 'Down', labels, annotations: {} })).toBe(title);
});
