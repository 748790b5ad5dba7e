import { randomUUID } from 'node:crypto';
import { SecretBox } from '@inquest/runtime';
import { addMember, eventually, required, type TestInquest, type TestPerson } from '@inquest/testing';

export interface World {
  inquest: TestInquest;
  /** An admin, who is not the operator. */
  owner: TestPerson;
  /** A local server that stands for any data source. */
  sourceUrl: string;
  /** The fixtures that were made before, by path. */
  ids: Record<string, string>;
}

export interface Fixture {
  /** Who may know that it exists. `anyone` is for a parameter that names no resource. */
  seenBy: 'owner' | 'workspace' | 'operator' | 'anyone';
  make(world: World): Promise<string>;
}

const idOf = async (made: Promise<{ id: string }>): Promise<string> => (await made).id;
const firstOf = (list: () => Promise<{ items: { id: string }[] }>): Promise<string> =>
  eventually(async () => (await list()).items[0]?.id);

const newCheck = (): { yaml: string } => ({
  yaml: `{ id: c${randomUUID()}, title: Seats, signals: { seats: { name: seats, query: 'sum by ($by) (seats{$where})' } } }`,
});

async function ingest({ inquest, owner }: World, body: string): Promise<void> {
  await fetch(`${inquest.url}/v1/ingest/alertmanager`, {
    method: 'POST',
    headers: { authorization: `Bearer ${owner.apiKey}` },
    body,
  });
}

async function newIncident(world: World): Promise<string> {
  const name = randomUUID();
  const alerts = ['a', 'b'].map((part) => ({
    status: 'firing',
    labels: { alertname: name, service: name, part },
    startsAt: new Date(),
  }));
  await ingest(world, JSON.stringify({ alerts }));
  return firstOf(() => world.owner.client.listIncidents({ search: name }));
}

async function newNotice(world: World): Promise<string> {
  await ingest(world, 'not JSON');
  return firstOf(() => world.owner.client.listIntakeNotices());
}

/** A real resource for each path parameter, by the path up to it. They are made in this order, and deleted in reverse. */
export const FIXTURES: Record<string, Fixture> = {
  '/v1/members/{id}': {
    seenBy: 'workspace',
    make: async ({ inquest, owner }) => (await addMember(inquest, 'viewer', owner.client)).userId,
  },
  '/v1/roles/{id}': {
    seenBy: 'workspace',
    make: ({ owner }) => idOf(owner.client.createRole({ name: 'Auditor', permissions: ['audit:read'] })),
  },
  '/v1/invitations/{id}': {
    seenBy: 'workspace',
    make: ({ owner }) => idOf(owner.client.createInvitation({ email: 'invited@example.com' })),
  },
  '/v1/keys/{id}': { seenBy: 'owner', make: ({ owner }) => idOf(owner.client.createKey({ name: 'Script' })) },
  '/v1/allowed-ranges/{id}': {
    seenBy: 'operator',
    make: ({ inquest }) => idOf(inquest.client.addAllowedRange({ cidr: '127.0.0.1' })),
  },
  '/v1/connections/{id}': {
    seenBy: 'owner',
    make: ({ owner, sourceUrl: url }) =>
      idOf(owner.client.createConnection({ name: 'Mine', kind: 'prometheus', url, owner: 'personal' })),
  },
  '/v1/knowledge-bases/{id}': {
    seenBy: 'owner',
    make: ({ owner }) => idOf(owner.client.createKnowledgeBase({ name: 'Notes', personal: true })),
  },
  '/v1/documents/{id}': {
    seenBy: 'owner',
    async make({ owner: { client }, ids }) {
      const id = required(ids['/v1/knowledge-bases/{id}'], 'an earlier fixture');
      await client.addDocuments({ id, name: 'disk.md', content: '# Disk full\n\nDelete old logs.' });
      return firstOf(() => client.listDocuments({ id, status: 'indexed' }));
    },
  },
  '/v1/diagnostics/{id}': {
    seenBy: 'owner',
    async make({ owner: { client } }) {
      const { id } = await client.startDiagnostic({ query: 'Why is the disk full?' });
      await client.waitForDiagnostic(id);
      await eventually(() => client.reviewCase({ id, cause: 'Old logs' }));
      return id;
    },
  },
  '/v1/messages/{id}': {
    seenBy: 'owner',
    make: async ({ owner, ids }) =>
      required(
        (await owner.client.getDiagnostic({ id: required(ids['/v1/diagnostics/{id}'], 'an earlier fixture') })).report,
        'a report',
      ).messageId,
  },
  '/v1/approvals/{id}': {
    seenBy: 'owner',
    async make({ inquest, owner, ids }) {
      const id = randomUUID();
      await inquest.sql(
        `INSERT INTO approvals (id, workspace_id, diagnostic_id, run_id, step_id, connection_name, tool, description, sealed_request, expires_at)
         VALUES ($1, $2, $3, 'run', 'step', 'Mine', 'restart', '', $4, now() + interval '1 hour')`,
        [
          id,
          owner.workspaceId,
          ids['/v1/diagnostics/{id}'],
          new SecretBox(required(inquest.env.INQUEST_SECRET_KEY, 'INQUEST_SECRET_KEY')).seal({
            arguments: {},
            shown: {},
          }),
        ],
      );
      return id;
    },
  },
  '/v1/agents/{id}': {
    seenBy: 'workspace',
    make: ({ owner }) => idOf(owner.client.createAgent({ name: 'Databases' })),
  },
  '/v1/experiences/{id}': {
    seenBy: 'workspace',
    make: ({ owner, ids }) =>
      idOf(
        owner.client.addExperience({
          id: required(ids['/v1/agents/{id}'], 'an earlier fixture'),
          content: 'Check the disk first.',
        }),
      ),
  },
  '/v1/system/failed-jobs/{id}': {
    seenBy: 'workspace',
    async make({ inquest, owner }) {
      const id = randomUUID();
      await inquest.sql(
        `INSERT INTO outbox (id, name, workspace_id, payload, max_attempts, due_at, failed_at) VALUES ($1, 'purgeReports', $2, '{"diagnosticId": "gone"}', 1, now(), now())`,
        [id, owner.workspaceId],
      );
      return id;
    },
  },
  '/v1/system/declarations/{id}': {
    seenBy: 'workspace',
    make: ({ owner }) => idOf(owner.client.createDeclaration({ kind: 'never_cause', entity: 'load-test' })),
  },
  '/v1/system/checks/{id}': { seenBy: 'workspace', make: ({ owner }) => idOf(owner.client.createCheck(newCheck())) },
  '/v1/system/entities/{id}': {
    seenBy: 'workspace',
    async make({ inquest, owner }) {
      const id = randomUUID();
      await inquest.sql(
        `INSERT INTO system_entities (workspace_id, id, kind, name, labels, layer, aliases, seen_at)
         VALUES ($1, $2, 'service', 'orders', '{}', 'service', '{}', now())`,
        [owner.workspaceId, id],
      );
      return id;
    },
  },
  '/v1/models/{id}': {
    seenBy: 'workspace',
    make: ({ owner, sourceUrl }) => idOf(owner.client.createModel({ name: 'Local', baseUrl: sourceUrl, model: 'm' })),
  },
  '/v1/ingest/{format}': { seenBy: 'anyone', make: async () => 'alertmanager' },
  '/v1/alert-sources/{id}': {
    seenBy: 'workspace',
    make: ({ owner, sourceUrl: url }) =>
      idOf(owner.client.createAlertSource({ name: 'Alerts', kind: 'alertmanager', url, poll: false })),
  },
  '/v1/alert-senders/{id}': {
    seenBy: 'workspace',
    make: ({ owner }) => idOf(owner.client.createAlertSender({ name: 'Sentry', format: 'sentry' })),
  },
  '/v1/incidents/{id}': { seenBy: 'workspace', make: newIncident },
  '/v1/backtests/{id}': {
    seenBy: 'workspace',
    async make({ owner: { client } }) {
      const { id } = await client.startBacktest({});
      await eventually(async () => (await client.getBacktest({ id })).status === 'finished');
      return id;
    },
  },
  '/v1/backtest-outages/{id}': {
    seenBy: 'workspace',
    make: ({ owner, ids }) =>
      firstOf(() =>
        owner.client.listBacktestOutages({ id: required(ids['/v1/backtests/{id}'], 'an earlier fixture') }),
      ),
  },
  '/v1/channels/{id}': {
    seenBy: 'workspace',
    make: ({ owner, sourceUrl: url }) =>
      idOf(owner.client.createChannel({ name: 'Hook', kind: 'webhook', minLevel: 'info', settings: { url } })),
  },
  '/v1/deliveries/{id}': {
    seenBy: 'workspace',
    async make(world) {
      const incidentId = await newIncident(world);
      return firstOf(() => world.owner.client.listDeliveries({ incidentId }));
    },
  },
  '/v1/me/chat-identities/{id}': {
    seenBy: 'owner',
    async make({ inquest, owner }) {
      const id = randomUUID();
      await inquest.sql(
        `INSERT INTO chat_identities (id, workspace_id, user_id, app, chat_user_id, platform) VALUES ($1, $2, $3, 'app', 'U1', 'Slack')`,
        [id, owner.workspaceId, owner.userId],
      );
      return id;
    },
  },
  '/v1/intake-notices/{id}': { seenBy: 'workspace', make: newNotice },
};

/** By operation, the fields that make a request valid where its schema alone cannot say how. */
export const EXAMPLES: Record<string, (world: World) => object | Promise<object>> = {
  createInvitation: () => ({ email: `${randomUUID()}@example.com` }),
  createDeclaration: () => ({ kind: 'edge', entity: 'orders', other: 'orders-db' }),
  createCheck: newCheck,
  updateCheck: newCheck,
  tryCheck: newCheck,
  updateMember: () => ({ role: 'member' }),
  startDiagnostic: () => ({ query: 'Why is it slow?' }),
  searchKnowledge: () => ({ query: 'disk full' }),
  addDocuments: () => ({ name: 'more.md', content: '# More' }),
  createConnection: ({ sourceUrl: url }) => ({ kind: 'prometheus', url }),
  testConnectionDraft: ({ sourceUrl: url }) => ({ kind: 'prometheus', url }),
  createChannel: ({ sourceUrl: url }) => ({ kind: 'webhook', enabled: false, settings: { url } }),
  shareDiagnostic: () => ({ shared: false }),
  reviewConnectionTools: () => ({ tools: [{ name: 'query', access: 'read' }] }),
  assignIncident: ({ owner }) => ({ userId: owner.userId }),
  mergeIncidents: async (world) => ({ incidentIds: [await newIncident(world)] }),
  splitIncident: async ({ owner, ids }) => ({
    alertIds: [await firstOf(() => owner.client.listAlerts({ incidentId: ids['/v1/incidents/{id}'] }))],
  }),
  // Only the latest notices are kept, and wrong input makes many.
  dismissIntakeNotice: async (world) => ({ id: await newNotice(world) }),
  ingestAlerts: () => ({ alerts: [] }),
};
