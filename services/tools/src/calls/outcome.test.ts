import { gunzipSync } from 'node:zlib';
import { secretsIn, secretsInData } from '../connections/connection';
import { toEnding } from './outcome';

const credentials = { basic: { username: 'reader', password: 'prometheus' } };
const access = { endpoint: { url: 'http://prometheus:9090', credentials }, program: null, policies: [] };
const end = (result) =>
  toEnding('audit', result, 1, { secrets: secretsIn(access), dataSecrets: secretsInData(access) });

it('keeps names and links whole when the password is a plain word', async () => {
  const telemetry = { metrics: [{ name: 'prometheus_engine_queries', labels: { job: 'prometheus' } }] };
  const shown = {
    excerpt: 'up{job="prometheus"} 1',
    query: 'up{job="prometheus"}',
    link: 'http://prometheus:9090/graph',
  };
  const { outcome, result } = await end({ status: 'ok', ...shown, telemetry });
  expect(outcome).toMatchObject(shown);
  expect(JSON.parse(gunzipSync(result.telemetry))).toEqual(telemetry);
});

it('still hides that password in an error, and beside its user', async () => {
  expect((await end({ status: 'failed', error: 'prometheus is wrong' })).outcome.error).toBe('[REDACTED] is wrong');
  expect((await end({ status: 'ok', excerpt: 'got reader:prometheus' })).outcome.excerpt).toBe('got [REDACTED]');
});
