import { startAlertmanager } from './alertmanager';
import { startPrometheus } from './prometheus';

const get = async (url) => (await fetch(url)).json();

it('starts a Prometheus that holds the given samples and rules', async () => {
  const prometheus = await startPrometheus({
    openMetrics: 'queue_depth{service="mail"} 7 1700000000\n# EOF\n',
    rules: { groups: [{ name: 'mail', rules: [{ alert: 'Backlog', expr: 'queue_depth > 5' }] }] },
  });
  try {
    const { data } = await get(`${prometheus.url}/api/v1/query?query=queue_depth&time=1700000010`);
    expect(data.result).toMatchObject([{ metric: { service: 'mail' }, value: [1700000010, '7'] }]);
    expect((await get(`${prometheus.url}/api/v1/rules`)).data.groups[0].rules[0].name).toBe('Backlog');
  } finally {
    await prometheus.stop();
  }
});

it('starts an Alertmanager that joins no cluster', async () => {
  const alertmanager = await startAlertmanager();
  try {
    expect((await get(`${alertmanager.url}/api/v2/status`)).cluster.status).toBe('disabled');
  } finally {
    await alertmanager.stop();
  }
});

it('quotes a server that refuses its configuration', async () => {
  await expect(startAlertmanager({ config: { route: { receiver: 'missing' } } })).rejects.toThrow(
    /Alertmanager stopped while starting[^]*undefined receiver/,
  );
});
