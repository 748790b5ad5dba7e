import { createHmac, generateKeyPairSync, sign } from 'node:crypto';
import fc from 'fast-check';
import { alert, alertMapping } from '@inquest/contracts';
import { alertOf } from '../alerts/redacted-alert';
import { fingerprintOf } from '../alerts/fingerprint';
import { levelOf, rankOf } from '../alerts/severity';
import { isFromTopics } from '../senders/sns-signature';
import { timeOf, Unreadable } from './fields';
import { FORMATS, readPayload } from './read-payload';

const read = (format, payload, mapping?) =>
  readPayload(format, JSON.stringify(payload), format, mapping).incomingAlerts.map(alertOf);
const one = (format, payload, mapping?) => read(format, payload, mapping)[0];
const T1 = '2026-05-01T10:00:00.000Z';
const T2 = '2026-05-01T10:20:00.000Z';

it('gives the fingerprint that Alertmanager gives', () => {
  expect(fingerprintOf({ name: 'garland, briggs', fear: 'love is not enough' })).toBe('507a62d79ee76c9a');
  const slowly = (name, value) =>
    [...Buffer.from(name), 255, ...Buffer.from(value), 255]
      .reduce((hash, byte) => BigInt.asUintN(64, (hash ^ BigInt(byte)) * 0x100000001b3n), 0xcbf29ce484222325n)
      .toString(16)
      .padStart(16, '0');
  const text = fc.string({ unit: 'grapheme' });
  fc.assert(
    fc.property(text, text, (name, value) => fingerprintOf({ [name]: value }) === slowly(name, value)),
    { seed: 1 },
  );
});

it.each([
  '2026-05-01T12:00:00.000999999+02:00',
  '2026-05-01T10:00:00.000+0000',
  '2026.05.01 10:00:00',
  'Fri, 01 May 2026 12:00:00 +0200 (CEST)',
  '1 May 2026 10:00 GMT',
  'Fri, 1 May 2026 06:00:00 EDT',
  'Fri, 01 May 2026 10:00:00',
  1777629600,
  '1777629600000',
  1777629600000000000,
])('reads the time %s', (time) => expect(timeOf(time)).toBe(Date.parse(T1)));

it.each(['0001-01-01T00:00:00Z', '', 'May 1', 0, 1e300, '2026-13-45T00:00:00Z'])('takes %j for no time', (time) =>
  expect(timeOf(time)).toBeNull(),
);

it("lets an alert's own status decide, and the group's only when it has none", () => {
  const alerts = [
    { status: 'resolved', labels: { a: '1' }, endsAt: T2 },
    { labels: { a: '2' }, endsAt: T2 },
  ];
  expect(read('alertmanager', { status: 'firing', alerts })).toMatchObject([
    { status: 'resolved', endsAt: T2, name: 'Unnamed alert' },
    { status: 'firing', endsAt: null },
  ]);
});

it('redacts an alert after taking its identity', () => {
  const [a, b] = ['hunter-one', 'hunter-two'].map((password) => one('alertmanager', [{ labels: { password } }]));
  expect(a.labels).toEqual(b.labels);
  expect(a.fingerprint).not.toBe(b.fingerprint);
});

it('leaves out the largest fields of an oversized context, and names them', () => {
  const { context } = one('alertmanager', [{ labels: { a: '1' }, trace: 'x'.repeat(100_000), generatorURL: 'odd' }]);
  expect(context).toEqual({ generatorURL: 'odd', omitted: ['trace'] });
});

const pagerduty = (event_type, occurred_at, data) => ({
  event: { event_type, occurred_at, data: { type: 'incident', id: 'Q1', ...data } },
});
const alarm = (NewStateValue, StateChangeTime) => ({
  AlarmName: 'orders-5xx',
  AlarmArn: 'arn:aws:cloudwatch:eu-west-1:111:alarm:orders-5xx',
  NewStateValue,
  StateChangeTime,
  Trigger: { Metrics: [] },
});
const alarmEdit = (operation) => ({
  'detail-type': 'CloudWatch Alarm Configuration Change',
  time: T2,
  detail: { alarmName: 'a', operation, state: { value: 'ALARM', timestamp: T1 } },
});
const metricAlert = (action, date_closed) => ({
  action,
  data: {
    metric_alert: { id: '9', title: 'Slow', alert_rule: { id: '4' }, projects: ['web'], date_started: T1, date_closed },
  },
});

it.each([
  [
    'grafana',
    { ruleId: 3, ruleName: 'Load', state: 'alerting' },
    { ruleId: 3, ruleName: 'Load', state: 'ok' },
    { name: 'Load', startsAt: null },
  ],
  [
    'pagerduty',
    pagerduty('incident.triggered', T1, { title: 'Down', priority: { summary: 'P1' }, service: { summary: 'pay' } }),
    pagerduty('incident.resolved', T2, { title: 'Down, renamed' }),
    { name: 'Down', severity: 'P1', service: 'pay', startsAt: T1 },
  ],
  [
    'pagerduty',
    {
      messages: [
        { event: 'incident.trigger', incident: { id: 'Q1', title: 'Down', created_at: T1, service: { name: 'pay' } } },
      ],
    },
    { messages: [{ event: 'incident.resolve', created_on: T2, incident: { id: 'Q1', status: 'resolved' } }] },
    { name: 'Down', service: 'pay', startsAt: T1 },
  ],
  [
    'cloudwatch',
    { accountId: '1', region: 'eu-west-1', alarmData: { alarmName: 'a', state: { value: 'ALARM', timestamp: T1 } } },
    { ...alarmEdit('delete'), account: '1', region: 'eu-west-1' },
    { name: 'a', startsAt: T1 },
  ],
  [
    'generic',
    { action: 'UpdatePriority', alert: { alertId: 'a', message: 'Disk', priority: 'P1' } },
    { action: 'Delete', alert: { alertId: 'a' } },
    { severity: 'P1' },
  ],
  [
    'datadog',
    { title: '[P1] [Triggered on {host:a,env:prod}] [db] Lag', id: '1', date: String(Date.parse(T1)) },
    { title: '[P1] [Recovered on {env:prod,host:a}] [db] Lag', id: '2' },
    { name: '[db] Lag', severity: 'P1', startsAt: T1, labels: { host: 'a' } },
  ],
  [
    'datadog',
    { alertId: 7, title: 'Lag is 9', alertScope: 'service:pay', alertTransition: 'Warn', hostname: '$HOSTNAME' },
    { alertId: 7, title: 'Lag is 0', alertScope: 'service:pay', alertTransition: 'Recovered' },
    { service: 'pay' },
  ],
  [
    'cloudwatch',
    { Type: 'Notification', Message: JSON.stringify(alarm('ALARM', T1)) },
    alarm('OK', T2),
    { name: 'orders-5xx', startsAt: T1, labels: { region: 'eu-west-1' } },
  ],
  [
    'sentry',
    {
      action: 'triggered',
      data: { event: { title: 'Boom', level: 'error', datetime: T1, issue_url: 'https://s.example/issues/5/' } },
    },
    { action: 'resolved', data: { issue: { id: '5', title: 'Boom' } } },
    { name: 'Boom', severity: 'error', startsAt: T1 },
  ],
  ['sentry', metricAlert('critical', null), metricAlert('resolved', T2), { severity: 'critical', service: 'web' }],
  [
    'generic',
    { action: 'Create', alert: { alertId: 'a', message: 'Disk', priority: 'P2', createdAt: Date.parse(T1) } },
    { action: 'Close', alert: { alertId: 'a', message: 'Disk' } },
    { name: 'Disk', severity: 'P2', startsAt: T1 },
  ],
  [
    'generic',
    { trigger: 'Ping lost', hostname: 'a', status: 'PROBLEM', event_id: '{EVENT.ID}', item: 'loss 100' },
    { trigger: 'Ping lost', hostname: 'a', status: 'OK', event_id: '{EVENT.ID}', item: 'loss 0' },
    { name: 'Ping lost', labels: { host: 'a' } },
  ],
  [
    'generic',
    { 'EVENT.ID': '7', 'EVENT.NAME': 'Load is 9', 'EVENT.VALUE': '1', 'HOST.NAME': 'a', 'EVENT.SEVERITY': 'High' },
    { 'EVENT.ID': '7', 'EVENT.NAME': 'Load is 1', 'EVENT.VALUE': '0', 'TRIGGER.STATUS': 'PROBLEM' },
    { name: 'Load is 9', severity: 'High', labels: { host: 'a' } },
  ],
  [
    'generic',
    { event: { id: '7', value: '1' }, trigger: { name: 'Load' }, tags: '[{"tag":"service","value":"pay"}]' },
    { event: { id: '7', value: '0' }, trigger: { name: 'Load' } },
    { name: 'Load', service: 'pay' },
  ],
  [
    'generic',
    { trigger: 'Load is 9', status: 'PROBLEM', link: 'https://z.example/tr_events.php?eventid=7' },
    { trigger: 'Load is 1', status: 'OK', link: 'https://z.example/tr_events.php?eventid=7' },
    { name: 'Load is 9' },
  ],
  ['datadog', { title: '[Warn] Lag' }, { title: '[Warn Recovered] Lag' }, { name: 'Lag' }],
  [
    'sentry',
    { action: 'warning', data: { metric_alert: { alert_rule: { name: 'Slow' } } } },
    { action: 'resolved', data: { metric_alert: { alert_rule: { name: 'Slow' } } } },
    { name: 'Slow', severity: 'warning' },
  ],
])('reads a firing and its end from %s as one alert (%#)', (format, firing, ended, expected) => {
  const first = one(format, firing);
  expect(first).toMatchObject({ status: 'firing', ...expected });
  expect(one(format, ended)).toMatchObject({ status: 'resolved', fingerprint: first.fingerprint });
});

it.each([
  ['pagerduty', { event: { event_type: 'pagey.ping', data: { type: 'ping' } } }],
  ['pagerduty', pagerduty('incident.annotated', T1, { type: 'incident_note' })],
  ['sentry', { action: 'assigned', data: { issue: { id: '5' } } }],
  ['cloudwatch', alarm('INSUFFICIENT_DATA', T1)],
  ['cloudwatch', alarmEdit('update')],
  ['generic', { action: 'Acknowledge', alert: { alertId: 'a', message: 'Disk' } }],
])('accepts an event of %s that is no alert (%#)', (format, payload) => expect(read(format, payload)).toEqual([]));

it('maps any JSON, and tells apart two alerts of one name', () => {
  const mapping = alertMapping.parse({
    items: 'data.checks',
    name: 'nothing|names[0]',
    labels: { host: 'on["host.name"]' },
  });
  const checks = ['a', 'b'].map((host) => ({ names: ['Disk'], on: { 'host.name': host } }));
  const [a, b] = read('generic', { data: { checks } }, mapping);
  expect(a.labels).toEqual({ alertname: 'Disk', host: 'a' });
  expect(a.fingerprint).not.toBe(b.fingerprint);
});

it('reads any JSON into valid alerts, or refuses it with a cause', () => {
  const key = fc.constantFrom(
    ...'alerts labels annotations event event_type data issue action id title tags Message Records alert alertId name startsAt ruleName __proto__ constructor'.split(
      ' ',
    ),
  );
  const { value } = fc.letrec((tie) => ({
    value: fc.oneof(
      { maxDepth: 4 },
      fc.jsonValue({ maxDepth: 0 }),
      fc.array(tie('value'), { maxLength: 3 }),
      fc.dictionary(key, tie('value')),
    ),
  }));
  const reads = (format, payload) => {
    try {
      for (const each of read(format, payload)) alert.parse(each);
    } catch (error) {
      if (!(error instanceof Unreadable)) throw error;
    }
  };
  fc.assert(fc.property(fc.constantFrom(...Object.keys(FORMATS)), value, reads), { seed: 1, numRuns: 1500 });
});

describe('a body in bytes', () => {
  const inBytes = (format, text) => readPayload(format, Buffer.from(text), format);
  const alerts = Array.from({ length: 2500 }, (_, n) => ({ labels: n === 1700 ? {} : { host: `值${n}` } }));

  it('reads as its text does', () => {
    const text = `\uFEFF${JSON.stringify({ alerts, receiver: 'after', truncatedAlerts: 3 })}`;
    const payload = inBytes('alertmanager', text);
    expect(JSON.stringify(payload)).toBe(JSON.stringify(readPayload('alertmanager', text, 'alertmanager')));
    expect(payload).toMatchObject({ incomingAlerts: { length: 2499 }, rejected: [{ index: 1700 }], truncated: 3 });
  });

  it("does not take an alert's own long list for alerts", () =>
    expect(inBytes('generic', JSON.stringify({ name: 'One', frames: alerts })).incomingAlerts).toHaveLength(1));

  it.each([(text) => text.slice(0, -1), (text) => text.replace('"值2400"', 'oops')])(
    'is refused if it is broken (%#)',
    (spoil) => expect(() => inBytes('alertmanager', spoil(JSON.stringify({ alerts })))).toThrow('not valid JSON'),
  );
});

describe('signatures', () => {
  const hmac = (text) => createHmac('sha256', 'secret').update(text).digest('hex');
  const now = String(Math.floor(Date.now() / 1000));
  const grafana = (timestamp) => ({
    'x-grafana-alerting-signature': hmac(`${timestamp}:{}`),
    'x-grafana-alerting-timestamp': timestamp,
  });

  it.each([
    ['grafana', { 'x-grafana-alerting-signature': hmac('{}') }],
    ['grafana', grafana(now)],
    ['pagerduty', { 'x-pagerduty-signature': `v1=${hmac('old')}, v1=${hmac('{}')}` }],
    ['sentry', { 'sentry-hook-signature': hmac('{}') }],
  ])('holds for the body that %s signed, and no other (%#)', (format, headers) => {
    const { isSigned } = FORMATS[format];
    expect([
      isSigned('{}', headers, 'secret'),
      isSigned('{ }', headers, 'secret'),
      isSigned('{}', {}, 'secret'),
    ]).toEqual([true, false, false]);
  });

  it('refuses an old signature of Grafana', () =>
    expect(FORMATS.grafana.isSigned('{}', grafana('1700000000'), 'secret')).toBe(false));

  it("checks SNS against Amazon's certificate, and fetches none for another topic or host", async () => {
    const { publicKey, privateKey } = generateKeyPairSync('rsa', { modulusLength: 2048 });
    const certificateAt = jest.fn(async () => publicKey.export({ type: 'spki', format: 'pem' }) as string);
    const signed = 'Message\nhello\nMessageId\n1\nTimestamp\nnow\nTopicArn\narn:t\nType\nNotification\n';
    const message = {
      Type: 'Notification',
      Message: 'hello',
      MessageId: '1',
      Subject: null,
      Timestamp: 'now',
      TopicArn: 'arn:t',
      SignatureVersion: '2',
      Signature: sign('sha256', Buffer.from(signed), privateKey).toString('base64'),
      SigningCertURL: 'https://sns.eu-west-1.amazonaws.com/cert.pem',
    };
    const check = (changes) => isFromTopics({ ...message, ...changes }, ['arn:t'], certificateAt);
    expect(await check({ TopicArn: 'arn:other' })).toBe(false);
    expect(await check({ SigningCertURL: 'https://sns.eu-west-1.amazonaws.com.example.com/cert.pem' })).toBe(false);
    expect(certificateAt).not.toHaveBeenCalled();
    expect([await check({}), await check({ Message: 'changed' })]).toEqual([true, false]);
  });
});

it("keeps neither the cookies nor the credentials of a Sentry event's request", () => {
  const request = {
    url: 'https://shop.example',
    cookies: [['session', 'hunter2']],
    headers: [['X-Api-Key', 'hunter2']],
  };
  const { context } = one('sentry', { action: 'triggered', data: { event: { issue_id: '5', request } } });
  expect(context.request).toEqual({ url: 'https://shop.example', headers: { 'X-Api-Key': '[REDACTED]' } });
});

it('reads an alarm that came through EventBridge', () => {
  const detail = { alarmName: 'orders-5xx', state: { value: 'ALARM' } };
  const event = { 'detail-type': 'CloudWatch Alarm State Change', region: 'eu-west-1', time: T1, detail };
  const { fingerprint } = one('cloudwatch', alarm('OK', T2));
  expect(one('cloudwatch', event)).toMatchObject({ name: 'orders-5xx', status: 'firing', startsAt: T1, fingerprint });
});

it("tells apart the groups of a Datadog monitor by the default template's link", () => {
  const [a, b, other] = [
    [5, 'cart'],
    [5, 'pay'],
    [6, 'pay'],
  ].map(([monitor, service]) => {
    const link = `https://d.example/monitors/${monitor}`;
    const body = `See https://d.example/monitors/1\n[[Status](${link}?group=service%3A${service}&x=1)] [[Edit](${link}/edit)]`;
    return one('datadog', { title: '[Triggered] Errors', body });
  });
  expect([a.service, b.service]).toEqual(['cart', 'pay']);
  expect(new Set([a, b, other].map(({ fingerprint }) => fingerprint)).size).toBe(3);
});

it("keeps a Datadog test apart from its monitor's real alert", () => {
  const [real, test] = ['[Triggered] Lag', '[Recovered] [TEST] Lag'].map((title) =>
    one('datadog', { alert_id: 7, title }),
  );
  expect(test).toMatchObject({ name: 'Lag', labels: { test: 'true' } });
  expect(test.fingerprint).not.toBe(real.fingerprint);
});

it('takes no subscription link from beside the messages whose signatures are checked', () => {
  const payload = {
    Records: [],
    Type: 'SubscriptionConfirmation',
    SubscribeURL: 'https://sns.eu-west-1.amazonaws.com/',
  };
  expect(readPayload('cloudwatch', JSON.stringify(payload), 'sns').subscription).toBeUndefined();
});

it('tells apart Zabbix problems that link to one dashboard', () => {
  const [a, b] = ['a', 'b'].map((hostname) => one('generic', { trigger: 'Load', hostname, link: 'https://z.example' }));
  expect(a.fingerprint).not.toBe(b.fingerprint);
});

it('reads what an alarm on an expression measures', () => {
  const Metric = { MetricName: 'Errors', Dimensions: [{ name: 'FunctionName', value: 'pay' }] };
  const Trigger = { Metrics: [{ Expression: 'm1 * 100' }, { MetricStat: { Metric } }] };
  const { labels } = one('cloudwatch', { ...alarm('ALARM', T1), Trigger });
  expect(labels).toMatchObject({ metric: 'Errors', FunctionName: 'pay' });
});

it("names an event of Sentry's legacy webhook by its issue's title", () => {
  const event = { metadata: { title: 'Boom' } };
  expect(one('sentry', { id: '5', message: 'Boom at line 3 of 9', event }).name).toBe('Boom');
});

it.each([
  ['pagerduty', { event: { event_type: 'incident.triggered', data: { id: 'P', urgency: 'high' } } }, 'critical'],
  ['pagerduty', { event: { event_type: 'incident.triggered', data: { id: 'P', urgency: 'low' } } }, 'warning'],
  ['datadog', { title: '[Triggered] Lag' }, 'critical'],
  ['datadog', { title: '[Warn] Lag' }, 'warning'],
  ['datadog', { title: '[P2] [Triggered] Lag' }, 'error'],
  ['datadog', { title: '[Triggered] Lag', tags: 'severity:info' }, 'info'],
  ['cloudwatch', { AlarmName: 'Errors', NewStateValue: 'ALARM' }, 'critical'],
  ['cloudwatch', { AlarmName: 'TargetTracking-web-AlarmLow-1', NewStateValue: 'ALARM' }, 'info'],
  ['generic', { trigger: 'Down', severity: 5 }, 'critical'],
  ['generic', { trigger: 'Down', severity: '1' }, 'info'],
  ['generic', { event_name: 'Down', event_nseverity: '5' }, 'critical'],
  ['generic', { subject: 'Down', event_severity: 'Disaster' }, 'critical'],
  ['generic', { name: 'Down', severity: 1 }, 'critical'],
])('gives a %s alert of %j the level %s', (format, payload, level) => {
  expect(levelOf(rankOf(one(format, payload).severity))).toBe(level);
});

it('refuses a large payload that is broken near its end before it hands out any alert', () => {
  const alerts = Array.from({ length: 2500 }, (_, host) => JSON.stringify({ labels: { host } }));
  const body = Buffer.from(`{"alerts":[${alerts},{"labels":oops}]}`);
  expect(() => readPayload('alertmanager', body, 'alertmanager')).toThrow('not valid JSON');
});
