import { createClient, type InquestClient } from '@inquest/client';
import { eventually, startInquest, type TestInquest } from '@inquest/testing';
import type { Case, WebhookAlert } from './case';
import { grade, type Grade } from './grade';
import type { Responder } from './run-stack';
import { Site } from './site';

/**
 * An Inquest that Alertmanager pages. Each scenario gets a workspace of its own: faults follow each other so closely that
 * they would otherwise be one incident, and an earlier diagnosis would be recalled in a later one.
 */
export class LiveInquest implements Responder {
  readonly grades: Grade[] = [];
  readonly webhook: object;
  private readonly site = new Site();
  private client: InquestClient;
  private workspaces = 0;

  private constructor(private readonly inquest: TestInquest) {
    this.site.atEnd(() => inquest.stop());
    this.client = inquest.client;
    this.webhook = {
      url: `${inquest.url}/v1/ingest/alertmanager`,
      send_resolved: false,
      // Alertmanager reads this file for every page.
      http_config: { authorization: { credentials_file: this.site.write('key', inquest.adminKey) } },
    };
  }

  static async start(): Promise<LiveInquest> {
    const live = new LiveInquest(await startInquest());
    await live.inquest.client.addAllowedRange({ cidr: '127.0.0.1/32', note: "The lab's Prometheus" });
    return live;
  }

  async prepare(prometheusUrl: string): Promise<void> {
    this.workspaces += 1;
    const { key } = await this.inquest.client.createWorkspace({ name: `Lab ${this.workspaces}`, keyName: 'Lab' });
    if (!key) throw new Error('The new workspace came without a key.');
    this.client = createClient({ url: this.inquest.url, apiKey: key });
    await this.client.createConnection({ name: 'Metrics', kind: 'prometheus', url: prometheusUrl });
    this.site.write('key', key);
  }

  async answer(cases: Case[]): Promise<void> {
    for (const each of cases) {
      const id = each.faultStart && each.alert ? await this.diagnosisOf(each.alert) : await this.ask(each);
      const diagnosis = await this.client.waitForDiagnostic(id);
      const result = grade(each, diagnosis);
      this.grades.push(result);
      console.log(`${each.id.padEnd(44)}${result.padEnd(14)}${diagnosis.headline ?? diagnosis.error}`);
    }
  }

  stop(): Promise<void> {
    return this.site.close();
  }

  /** The newest diagnosis of the incident that a page joined, which is what the person who was paged would read. */
  private diagnosisOf({ labels }: WebhookAlert): Promise<string> {
    return eventually(async () => {
      const alerts = await this.client.listAlerts({ label: Object.entries(labels).map((pair) => pair.join('=')) });
      const incidentId = alerts.items[0]?.incidentId;
      return incidentId && (await this.client.listDiagnostics({ incidentId })).items[0]?.id;
    });
  }

  private async ask({ alert, query, diagnosedAt }: Case): Promise<string> {
    const subject = alert
      ? {
          alert: {
            labels: alert.labels,
            annotations: alert.annotations,
            startsAt: alert.startsAt,
            context: { generatorURL: alert.generatorURL },
          },
        }
      : { query, from: new Date(Date.parse(diagnosedAt) - 120_000).toISOString() };
    return (await this.client.startDiagnostic({ ...subject, useModel: false })).id;
  }
}
