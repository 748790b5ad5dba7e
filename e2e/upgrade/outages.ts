import type { InquestClient } from '@inquest/client';
import { startAlertmanager } from '@inquest/programs';
import { eventually, noisy, Recording, startPrometheus, type TestInquest, type TestPerson } from '@inquest/testing';
import { push } from './records';
import { INCIDENT_TIME, type Surroundings } from './surroundings';

const ONSET = -600;
const timeAt = (second: number): string => new Date((INCIDENT_TIME + second) * 1000).toISOString();

const CHECK = `
id: seats
title: Licence seats
signals:
  used:
    query: max by ($by) (licence_seats_used{$where})
    name: seats in use
causes:
  - code: seats.used_up
    check: limit
    fault: capacity
    when:
      - { signal: used, above: 99 }
    felt: [failing]
    title: is out of licences
    sentence: 'Since {since}, {name} has used {used} seats.'
    advice: Buy more seats for {name}.
`;

/** `app` and `admin` both call `ledger`, which becomes slow, and each has an alert. */
function slowLedger(): string {
  const recording = new Recording(INCIDENT_TIME, { from: -3600, to: 600, interval: 30 });
  const latency = (second: number): number => (second >= ONSET ? 0.8 : 0.02);
  for (const service of ['app', 'admin', 'ledger']) {
    recording.gauge('up', { service, job: service }, 1);
    recording.histogram('http_server_request_duration_seconds', { service }, 20, noisy(latency, service));
    if (service === 'ledger') continue;
    const call = { service, server_address: 'ledger' };
    recording.histogram('http_client_request_duration_seconds', call, 20, noisy(latency, service));
    const alert = { alertname: 'Slow', alertstate: 'firing', severity: 'critical', service };
    recording.gauge('ALERTS', alert, (second) => (second >= ONSET + 120 && second < 300 ? 1 : null));
  }
  return recording.openMetrics;
}

async function addBacktest(client: InquestClient): Promise<void> {
  const { id } = await client.startBacktest({ from: timeAt(-3000), to: timeAt(600) });
  await eventually(async () => (await client.getBacktest({ id })).status === 'finished', 120_000);
  const [outage] = (await client.listBacktestOutages({ id })).items;
  await client.markBacktestOutage({ id: outage?.id ?? '', mark: 'right' });
}

/** Two incidents that are merged for their cause, which a person then takes, notes and corrects. */
async function addOutage(client: InquestClient, member: TestPerson): Promise<void> {
  const startsAt = timeAt(ONSET + 120);
  for (const service of ['app', 'admin']) {
    await push(client, { labels: { alertname: 'Slow', severity: 'critical', service }, startsAt });
  }
  const { id, diagnosticId } = await eventually(async () => {
    const { items } = await client.listIncidents({ status: 'open' });
    return items.find(({ alertCount }) => alertCount === 2);
  }, 120_000);
  await client.assignIncident({ id, userId: member.userId });
  await client.addIncidentNote({ id, text: 'Restarting ledger.' });
  await eventually(() => client.reviewCase({ id: diagnosticId ?? '', entity: { kind: 'service', name: 'app' } }));
}

/** The Alertmanager is gone afterwards, as it is when the test opens these records. */
async function addSilence(client: InquestClient, { hosts }: Surroundings): Promise<void> {
  const alertmanager = await startAlertmanager();
  try {
    hosts.set('alertmanager.test', alertmanager.url);
    const body = JSON.stringify([{ labels: { alertname: 'Noisy', service: 'mail', severity: 'info' } }]);
    const headers = { 'content-type': 'application/json' };
    await fetch(`${alertmanager.url}/api/v2/alerts`, { method: 'POST', headers, body });
    await client.createAlertSource({
      name: 'Alertmanager',
      kind: 'alertmanager',
      url: 'http://alertmanager.test',
      allowSilences: true,
    });
    const { id } = await eventually(async () => (await client.listIncidents({ search: 'Noisy' })).items[0], 120_000);
    const alertIds = (await client.previewSilences({ id })).items.map(({ alertId }) => alertId);
    await client.silenceIncident({ id, alertIds, minutes: 60 });
  } finally {
    hosts.delete('alertmanager.test');
    await alertmanager.stop();
  }
}

/** A backtest, an outage that people act on, and what they teach Inquest about their system. */
export async function addOutages(
  inquest: TestInquest,
  client: InquestClient,
  surroundings: Surroundings,
  member: TestPerson,
): Promise<{ stop(): Promise<unknown> }> {
  const prometheus = await startPrometheus({ openMetrics: slowLedger() });
  surroundings.hosts.set('ledger.test', prometheus.url);
  await client.createConnection({ name: 'Prometheus', kind: 'prometheus', url: 'http://ledger.test' });
  await client.createCheck({ yaml: CHECK });
  await addBacktest(client);
  await addOutage(client, member);
  await addSilence(client, surroundings);
  // The model of a system forgets what it has not seen for 90 days, and a silence ends within a day.
  for (const table of ['system_entities', 'system_edges'])
    await inquest.sql(`UPDATE ${table} SET seen_at = '2100-01-01'`);
  await inquest.sql(`UPDATE silences SET ends_at = '2100-01-01'`);
  await client.createDeclaration({ kind: 'edge', entity: 'admin', other: 'app', note: 'Through the queue' });
  await client.refreshSystem();
  await eventually(async () => !(await client.listBlindSpots()).refreshing, 120_000);
  return prometheus;
}
