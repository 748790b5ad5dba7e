import type { InquestClient } from '@inquest/client';
import type { Output } from '@inquest/contracts';
import { addWorkspace, eventually, type TestInquest } from '@inquest/testing';
import { type Front, startFront } from './front';
import type { PlannedAlert } from './layout';
import { isFailing, requestMetricOf } from './metrics';

export type Diagnostic = Output<'getDiagnostic'>;

const PATIENCE_MS = 600_000;

function ruleOf({ service, fault }: PlannedAlert): { alertname: string; query: string } {
  const { metric, status } = requestMetricOf(service);
  const rate = (part: string, matchers = '', by = 'namespace, service'): string =>
    `sum by (${by}) (rate(${metric}_${part}{${matchers}}[2m]))`;
  if (isFailing(fault)) {
    return { alertname: 'HighErrorRate', query: `${rate('count', `${status}=~"5.."`)} / ${rate('count')} > 0.05` };
  }
  const buckets = rate('bucket', '', 'namespace, service, le');
  return { alertname: 'HighLatency', query: `histogram_quantile(0.9, ${buckets}) > 0.25` };
}

export const isRight = ({ verdict, suspects }: Diagnostic, { culprit }: PlannedAlert): boolean =>
  verdict === 'root_cause' && suspects[0]?.name === culprit;

/** A new workspace and connection, so that nothing is known of the estate yet. Its alerts have just fired. */
export class Trial {
  private constructor(
    private readonly inquest: TestInquest,
    readonly client: InquestClient,
    private readonly key: string,
    readonly front: Front,
  ) {}

  static async start(inquest: TestInquest, url: string): Promise<Trial> {
    const { operator, operatorKey } = await addWorkspace(inquest);
    const front = await startFront(url);
    await operator.createConnection({ name: 'Prometheus', kind: 'prometheus', url: front.url });
    return new Trial(inquest, operator, operatorKey, front);
  }

  /** From Alertmanager's webhook. */
  async page(page: PlannedAlert): Promise<Diagnostic> {
    const newest = async (): Promise<string | undefined> => (await this.client.listDiagnostics({})).items[0]?.id;
    const earlier = await newest();
    await this.push([page]);
    const id = await eventually(async () => newest().then((found) => (found === earlier ? undefined : found)));
    return this.wait(id);
  }

  async push(pages: PlannedAlert[]): Promise<void> {
    const alerts = pages.map((page) => {
      const { context, ...alert } = this.alertOf(page, 0);
      return { status: 'firing', ...alert, ...context };
    });
    const reply = await fetch(`${this.inquest.url}/v1/ingest/alertmanager`, {
      method: 'POST',
      headers: { authorization: `Bearer ${this.key}`, 'content-type': 'application/json' },
      body: JSON.stringify({ version: '4', status: 'firing', alerts }),
    });
    if (!reply.ok) throw new Error(`The webhook was refused: ${await reply.text()}`);
  }

  /** Through the API, where no grouping joins two alerts into one incident. */
  async ask(page: PlannedAlert, secondsAgo: number): Promise<Diagnostic> {
    return this.wait(
      (await this.client.startDiagnostic({ alert: this.alertOf(page, secondsAgo), useModel: false })).id,
    );
  }

  private wait(id: string): Promise<Diagnostic> {
    return this.client.waitForDiagnostic(id, { signal: AbortSignal.timeout(PATIENCE_MS) });
  }

  private alertOf(
    page: PlannedAlert,
    secondsAgo: number,
  ): { labels: Record<string, string>; startsAt: string; context: { generatorURL: string } } {
    const { alertname, query } = ruleOf(page);
    const { name: service, namespace } = page.service;
    return {
      labels: { alertname, service, namespace, severity: 'critical' },
      startsAt: new Date(this.front.zero - secondsAgo * 1000).toISOString(),
      context: { generatorURL: `${this.front.url}/graph?g0.expr=${encodeURIComponent(query)}` },
    };
  }
}
