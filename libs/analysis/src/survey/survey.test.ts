import { surveySystem } from './survey';

const times = Array.from({ length: 60 }, (_, minute) => minute * 60_000);
const requests = (name, labels) => ({ name, labels, type: 'gauge', times, values: times.map(() => 20) });

function blindSpotsWith(unread) {
  const metrics = [
    requests('http_requests_total:rate', { service: 'web' }),
    requests('http_client_requests_total:rate', { service: 'web', client: 'web', server: 'cart' }),
  ];
  const question = { alert: null, relatedAlerts: [], service: null, query: null, noticedAt: times.at(-1), until: null };
  const sources = [{ connectionName: 'Prometheus', connectionKind: 'prometheus', status: 'ok', note: '' }];
  const { blindSpots } = surveySystem(
    { ...question, telemetry: [{ metrics, unread }] },
    { sources, alerts: [], checks: [] },
  );
  return blindSpots.map(({ code }) => code);
}

it('says that a service has no metrics only if every technology was read', () => {
  expect(blindSpotsWith([])).toContain('unmonitored_service');
  expect(blindSpotsWith(['process'])).toEqual([]);
});
