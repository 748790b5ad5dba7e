import { findTroubleAt } from './nearest-trouble';

const START = Date.UTC(2026, 2, 1, 13);
const minute = (count) => START + count * 60_000;

/** Finds the trouble for a question about one minute, in 80 minutes of the service's latency. */
function onsetAskedAt(asked, latencyAt) {
  const minutes = Array.from({ length: 80 }, (_, index) => index);
  const latency = {
    name: 'http_server_request_duration_seconds:p95',
    labels: { service: 'web' },
    times: minutes.map(minute),
    values: minutes.map((each) => latencyAt(each) * (1 + 0.02 * Math.sin(each * 2))),
  };
  const question = { alert: null, relatedAlerts: [], service: 'web', query: 'web was slow' };
  const range = { noticedAt: minute(asked - 5), until: minute(79) };
  const found = findTroubleAt({ ...question, ...range, telemetry: [{ metrics: [latency] }] }, minute(asked));
  return found && (found.onset - START) / 60_000;
}

it('finds the slow stretch at the named time, though the service is slow again and again', () => {
  expect(onsetAskedAt(65, (each) => (each % 8 < 3 ? 1 : 0.05))).toBe(64);
});

it('does not take a latency that often doubles for trouble', () => {
  expect(onsetAskedAt(65, (each) => (each % 8 < 3 ? 0.11 : 0.05))).toBeNull();
});
