import { outageOf, limitOutages } from './outage';
import { combine, fromFiring, pastAlert } from './past-alert';

const MINUTE = 60_000;
const RULES = { rules: [], groupBy: [], hourlyCap: 0 };
const fired = (labels, from, to = from + 10) =>
  fromFiring({ labels: { alertname: 'Slow', ...labels }, startsAt: from * MINUTE, endsAt: to * MINUTE }, 'Metrics');
const outage = (alerts, rules = RULES) => outageOf(alerts, rules, (some) => [some], Infinity);

it('counts an alert once, though two servers recorded it and Inquest received it', () => {
  const copy = fired({ service: 'web', cluster: 'eu' }, 99.5);
  const received = pastAlert({ ...copy.alert, annotations: { summary: 'web is slow' } }, copy.startedAt, copy.endedAt);
  const pair = ['a', 'b'].map((replica) => [
    fired({ service: 'web', replica }, 100),
    fired({ service: 'db', replica }, 101),
  ]);
  expect(combine(pair, [received, fired({ service: 'web' }, 200)])).toMatchObject([
    { startedAt: 100 * MINUTE, labels: { cluster: 'eu' }, alert: { annotations: { summary: 'web is slow' } } },
    { startedAt: 101 * MINUTE },
    { startedAt: 200 * MINUTE },
  ]);
});

it('starts the minute at the first alert that the rules would diagnose', () => {
  const alerts = [
    fired({ severity: 'info' }, 100),
    fired({ service: 'web' }, 105),
    fired({ severity: 'critical' }, 107),
  ];
  expect(outage(alerts).known).toMatchObject({
    at: new Date(106 * MINUTE).toISOString(),
    alert: { service: 'web', status: 'firing', endsAt: null },
    relatedAlerts: [{ severity: 'info' }],
  });
  const skipAll = { ...RULES, rules: [{ match: [], minLevel: 'info', action: 'skip' }] };
  expect(outage(alerts, skipAll)).toBeNull();
});

it('does not let one noisy alert crowd out an older outage', () => {
  const rare = outage([fired({ service: 'db' }, 10)]);
  const noise = [100, 200, 300].map((from) => outage([fired({ service: 'web' }, from)]));
  expect(limitOutages([rare, ...noise], 3)).toEqual([noise[2], noise[1], rare]);
});
