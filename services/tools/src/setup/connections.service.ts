import { Injectable } from '@nestjs/common';
import { z } from 'zod';
import {
  can,
  httpUrl,
  InquestError,
  invalidInput,
  lacking,
  type Caller,
  type ConnectionFields,
  type Input,
  type Output,
} from '@inquest/contracts';
import { Database, newestFirst, olderThan, toPage, usableBy } from '@inquest/db';
import { Egress } from '@inquest/egress';
import { scrubError } from '@inquest/redaction';
import { Callers, Handles, type CallContext } from '@inquest/rpc';
import { McpPool } from '../mcp/pool';
import { kindNames, loadKind } from '../toolbox/kinds';
import { Toolbox } from '../toolbox/toolbox';
import { present, secretsIn, type Connection } from '../connections/connection';
import { ConnectionStore } from '../connections/connection-store';
import { blankConnection, DEFAULT_LIMITS, edited } from './edit';
import { GrafanaSources } from './grafana-sources';
import { fromMcpServer } from './mcp-servers';

const MAX_IMPORTED = 100;

function ownerIdFor(caller: Caller, owner?: 'workspace' | 'personal'): string | null {
  const manages = can(caller, 'connections:manage');
  if (manages && owner !== 'personal') return null;
  if (owner !== 'workspace' && caller.userId) return caller.userId;
  throw new InquestError('FORBIDDEN', "The workspace's connections need the permission connections:manage.");
}

@Injectable()
export class ConnectionsService {
  constructor(
    private readonly db: Database,
    private readonly callers: Callers,
    private readonly store: ConnectionStore,
    private readonly egress: Egress,
    private readonly toolbox: Toolbox,
    private readonly pool: McpPool,
    private readonly grafanaSources: GrafanaSources,
  ) {}

  @Handles('listConnectionKinds')
  async kinds(): Promise<Output<'listConnectionKinds'>> {
    const items = kindNames().map(async (kind) => {
      const { settings, mcp } = await loadKind(kind);
      return { kind, mcp, settingsSchema: { ...z.toJSONSchema(settings, { io: 'input' }) } };
    });
    return { items: await Promise.all(items), defaultLimits: DEFAULT_LIMITS };
  }

  @Handles('listConnections')
  async list(
    { owner, limit, cursor }: Input<'listConnections'>,
    { caller }: CallContext,
  ): Promise<Output<'listConnections'>> {
    const owned = owner ? { ownerId: owner === 'workspace' ? null : { not: null } } : {};
    const where = { ...usableBy(caller), ...owned, ...olderThan(cursor) };
    const rows = await this.db.prisma.connection.findMany({ where, ...newestFirst(limit) });
    return toPage(rows, limit, (row) => present(this.store.open(row), caller));
  }

  @Handles('getConnection')
  async get({ id }: Input<'getConnection'>, { caller }: CallContext): Promise<Output<'getConnection'>> {
    return present(await this.store.visible(caller, id), caller);
  }

  @Handles('createConnection')
  async create(input: Input<'createConnection'>, { caller }: CallContext): Promise<Output<'createConnection'>> {
    const connection = await this.draft(input, caller);
    await this.store.add([connection]);
    return present(connection, caller);
  }

  @Handles('importConnections')
  async import(
    { mcpServers, owner }: Input<'importConnections'>,
    { caller }: CallContext,
  ): Promise<Output<'importConnections'>> {
    const entries = Object.entries(mcpServers);
    if (!entries.length || entries.length > MAX_IMPORTED)
      throw new InquestError('INVALID_INPUT', `mcpServers: give between 1 and ${MAX_IMPORTED} servers.`);
    const connections: Connection[] = [];
    for (const [name, entry] of entries) {
      try {
        connections.push(await this.draft({ ...fromMcpServer(name, entry), owner }, caller));
      } catch (error) {
        throw error instanceof InquestError ? new InquestError(error.code, `${name}: ${error.message}`) : error;
      }
    }
    await this.store.add(connections);
    return { items: connections.map((connection) => present(connection, caller)) };
  }

  @Handles('updateConnection')
  async update(
    { id, ...fields }: Input<'updateConnection'>,
    { caller }: CallContext,
  ): Promise<Output<'updateConnection'>> {
    const changed = await this.checkedEdit(await this.store.editable(caller, id), fields, caller);
    const connection = { ...changed, healthError: null, healthSince: null };
    await this.store.save(connection);
    await this.grafanaSources.follow(connection);
    if (!connection.enabled) this.pool.drop(id);
    return present(connection, caller);
  }

  @Handles('deleteConnection')
  async delete({ id }: Input<'deleteConnection'>, { caller }: CallContext): Promise<Output<'deleteConnection'>> {
    await this.callers.requireOwnersRight(caller, 'connections:write');
    const connection = await this.store.visible(caller, id);
    if (!connection.ownerId && !(can(caller, 'connections:write') && can(caller, 'connections:manage')))
      throw lacking('connections:manage');
    await this.store.remove([connection, ...(await this.grafanaSources.madeThrough(connection)).values()]);
    this.pool.drop(id);
    return {};
  }

  @Handles('testConnection')
  async testSaved({ id }: Input<'testConnection'>, { caller }: CallContext): Promise<Output<'testConnection'>> {
    return this.testAndNote(await this.store.editable(caller, id));
  }

  @Handles('probeConnection')
  async probe({ id }: Input<'probeConnection'>, { caller }: CallContext): Promise<Output<'probeConnection'>> {
    const [connection] = await this.store.usable(caller, { personal: false, allowedIds: [id] });
    return { ok: !!connection && (await this.testAndNote(connection)).ok };
  }

  @Handles('testConnectionDraft')
  async testDraft(
    { id, kind, ...fields }: Input<'testConnectionDraft'>,
    { caller }: CallContext,
  ): Promise<Output<'testConnectionDraft'>> {
    const blank = blankConnection({ workspaceId: caller.workspaceId, ownerId: caller.userId, name: kind, kind });
    // The draft gets its own id, so that its client does not replace the saved connection's in the pool.
    const before = id ? { ...(await this.store.editable(caller, id)), id: blank.id } : blank;
    return this.test(await this.checkedEdit(before, fields, caller)).finally(() => this.pool.drop(blank.id));
  }

  private async testAndNote(connection: Connection): Promise<Output<'testConnection'>> {
    const result = await this.test(connection);
    await this.store.noteHealth(connection, result.ok ? null : result.message);
    return result;
  }

  private async test(connection: Connection): Promise<Output<'testConnection'>> {
    const secrets = secretsIn(connection.access);
    return this.toolbox.test(connection).then(
      (message) => ({ ok: true, message: scrubError(message, secrets) }),
      (error: unknown) => ({ ok: false, message: scrubError(error, secrets) }),
    );
  }

  private async draft(
    { name, kind, owner, ...fields }: Input<'createConnection'>,
    caller: Caller,
  ): Promise<Connection> {
    const identity = { workspaceId: caller.workspaceId, ownerId: ownerIdFor(caller, owner), name, kind };
    return this.checkedEdit(blankConnection(identity), fields, caller);
  }

  private async checkedEdit(before: Connection, fields: ConnectionFields, caller: Caller): Promise<Connection> {
    const kind = await loadKind(before.kind);
    if (fields.command && !kind.mcp)
      throw new InquestError('INVALID_INPUT', `command: a ${before.kind} connection takes a url.`);
    const connection = edited(before, fields, caller.operator);
    const parsed = z.object({ settings: kind.settings }).safeParse(connection);
    if (!parsed.success) throw invalidInput(parsed.error);
    const { endpoint, privileged } = connection.access;
    if (endpoint && !kind.mcp && kind.connector.checkAddress) kind.connector.checkAddress(endpoint);
    else if (endpoint && !httpUrl.safeParse(endpoint.url).success)
      throw new InquestError('INVALID_INPUT', 'url: must be an http:// or https:// address.');
    if (endpoint && fields.url) await this.egress.check({ url: endpoint.url, privileged });
    return { ...connection, settings: parsed.data.settings as Connection['settings'] };
  }
}
