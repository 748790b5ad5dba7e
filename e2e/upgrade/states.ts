import type { InquestClient } from '@inquest/client';
import { Recording, startPrometheus, type MonitoringServer } from '@inquest/testing';
import { crashLoop } from '../pages/kubernetes';
import { certificates, fillingDisk, targetDown } from '../pages/machines';
import { ALERTS, RULES } from '../pages/rules';
import { kafkaLag } from '../pages/stores';
import { INCIDENT_TIME, type Surroundings } from './surroundings';

const ALERT_NAMES = [
  'NodeFilesystemSpaceFillingUp',
  'KubePodCrashLooping',
  'InstanceDown',
  'ProbeCertificateExpiry',
  'KafkaConsumerLag',
];

/** Diagnoses of alerts that are about a state, such as a disk that fills up. */
export async function diagnoseStates(client: InquestClient, { hosts }: Surroundings): Promise<MonitoringServer> {
  const recording = new Recording(INCIDENT_TIME, { from: -3600, to: 120, interval: 30 });
  fillingDisk(recording, 'disk');
  crashLoop(recording, 'oom', { reason: 'OOMKilled', exitCode: 137, rolledOut: -1800 });
  targetDown(recording, 'host', 'host');
  certificates(recording, 'tls');
  kafkaLag(recording, 'kafka', 'consumer');
  const prometheus = await startPrometheus({ rules: RULES, openMetrics: recording.openMetrics });
  hosts.set('states.test', prometheus.url);
  await client.createConnection({ name: 'Prometheus', kind: 'prometheus', url: 'http://states.test' });

  for (const alertname of ALERT_NAMES) {
    const query = new URLSearchParams({ query: ALERTS[alertname] ?? '', time: String(INCIDENT_TIME) });
    const { data } = await (await fetch(`${prometheus.url}/api/v1/query?${query}`)).json();
    const { __name__, ...labels } = data.result[0].metric;
    const alert = { labels: { ...labels, alertname }, startsAt: new Date(INCIDENT_TIME * 1000).toISOString() };
    await client.waitForDiagnostic((await client.startDiagnostic({ alert })).id);
  }
  return prometheus;
}
