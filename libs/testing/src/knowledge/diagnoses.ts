import { randomUUID } from 'node:crypto';
import type { Finding, Suspect } from '@inquest/contracts';
import { v7 } from 'uuid';
import { eventually } from '../eventually';
import type { TestInquest } from '../test-inquest';

interface Story {
  alertname?: string;
  /** Null makes it inconclusive. */
  culprit?: string | null;
  shared?: boolean;
  partial?: boolean;
  status?: string;
}

/** What the analysis says when one service has run out of memory. */
export function evidenceAgainst(name: string): { suspects: Suspect[]; findings: Finding[] } {
  const entity = { kind: 'service' as const, name, labels: {} };
  const text = { en: `The memory of ${name} tripled.`, zh: `${name} 的内存增至三倍。` };
  return {
    suspects: [
      {
        ...entity,
        confidence: 0.9,
        fault: 'memory',
        title: { en: 'leaks memory', zh: '内存泄漏' },
        reason: text,
        path: [name],
        findingIds: ['f'],
      },
    ],
    findings: [
      { id: 'f', kind: 'metric', entity, signal: 'resident_memory', direction: 'up', text, since: null, source: 0 },
    ],
  };
}

export async function runJob(
  inquest: TestInquest,
  name: string,
  workspaceId: string,
  diagnosticId: string,
): Promise<void> {
  const id = randomUUID();
  await inquest.sql(
    'INSERT INTO outbox (id, name, workspace_id, payload, max_attempts, due_at) VALUES ($1, $2, $3, $4, 3, now())',
    [id, name, workspaceId, { diagnosticId }],
  );
  await eventually(
    async () => (await inquest.sql('SELECT FROM outbox WHERE id = $1 AND completed_at IS NOT NULL', [id])).length > 0,
  );
}

/** A finished diagnosis whose case has been stored. */
export async function diagnosed(
  inquest: TestInquest,
  owner: { workspaceId: string; userId: string },
  story: Story = {},
): Promise<string> {
  const {
    alertname = 'CheckoutSlow',
    culprit = 'payment',
    shared = true,
    partial = false,
    status = 'succeeded',
  } = story;
  const verdict = culprit ? 'root_cause' : 'inconclusive';
  const analysis = {
    verdict,
    onset: null,
    ruledOut: [],
    edges: [],
    changes: [],
    gaps: [],
    ...(culprit ? evidenceAgainst(culprit) : { suspects: [], findings: [] }),
  };
  const id = v7();
  await inquest.sql(
    `INSERT INTO diagnostics (id, workspace_id, owner_id, shared, title, alert, status, partial, verdict, headline, analysis, related_alerts, labels, noticed_at, current_run_id, settled)
     VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11, '[]', '{}', now(), 'run', true)`,
    [
      id,
      owner.workspaceId,
      owner.userId,
      shared,
      alertname,
      { labels: { alertname }, annotations: {} },
      status,
      partial,
      verdict,
      `${culprit} leaks memory`,
      analysis,
    ],
  );
  await runJob(inquest, 'syncCase', owner.workspaceId, id);
  return id;
}
