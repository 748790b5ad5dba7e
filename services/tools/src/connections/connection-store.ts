import { Injectable } from '@nestjs/common';
import DataLoader from 'dataloader';
import { found, InquestError, type Caller, type AllowedResources } from '@inquest/contracts';
import { auditSealed, Database, Prisma, selectionOf, usableBy, type Connection as Row } from '@inquest/db';
import { SecretBox } from '@inquest/runtime';
import { auditedAccess } from './audited-access';
import { mayEdit, type Access, type Connection } from './connection';

type ReadKey = [workspaceId: string, ownerId: string | null, allowedIds: string[] | null];

/** Encrypts, stores and reads connections. No other code sees their rows. */
@Injectable()
export class ConnectionStore {
  /**
   * Calls that arrive together share one read. No call joins a read that has already begun, so an edit applies at once.
   */
  private readonly reads: DataLoader<ReadKey, Connection[], string> = new DataLoader(
    (keys) => {
      this.reads.clearAll();
      return Promise.all(keys.map((key) => this.read(key)));
    },
    { cacheKeyFn: JSON.stringify, batchScheduleFn: setImmediate },
  );

  constructor(
    private readonly db: Database,
    private readonly box: SecretBox,
  ) {}

  /**
   * Decrypts a row. One that was encrypted with another key gets no address, so that it can still be listed, fixed or
   * deleted.
   */
  open({ sealedAccess, ...row }: Row): Connection {
    try {
      return { ...row, access: this.box.open<Access>(sealedAccess) } as unknown as Connection;
    } catch (error) {
      const access = { endpoint: null, program: null, privileged: false, policies: [] };
      return {
        ...row,
        access,
        healthError: (error as Error).message,
        healthSince: row.createdAt,
      } as unknown as Connection;
    }
  }

  async visible(caller: Caller, id: string): Promise<Connection> {
    const connection = this.open(
      found(await this.db.prisma.connection.findFirst({ where: { ...usableBy(caller), id } }), 'connection'),
    );
    auditSealed(id, 'before', () => auditedAccess(connection.access, this.box));
    return connection;
  }

  async editable(caller: Caller, id: string): Promise<Connection> {
    const connection = await this.visible(caller, id);
    if (mayEdit(caller, connection)) return connection;
    throw new InquestError('FORBIDDEN', "The workspace's connections need the permission connections:manage.");
  }

  /** Lists the connections that a run may use. */
  usable({ workspaceId, userId }: Caller, { personal, allowedIds }: AllowedResources): Promise<Connection[]> {
    return this.reads.load([workspaceId, personal ? userId : null, allowedIds]);
  }

  /** This uses prepared SQL rather than Prisma, because every tool call starts with it. */
  private async read(key: ReadKey): Promise<Connection[]> {
    const rows = await this.db.prepared.query<Row>(
      `SELECT ${selectionOf(Prisma.ConnectionScalarFieldEnum)} FROM connections
       WHERE workspace_id = $1 AND enabled AND (owner_id IS NULL OR owner_id = $2) AND ($3::text[] IS NULL OR id = ANY($3))
       ORDER BY id`,
      key,
    );
    return rows.map((row) => this.open(row));
  }

  async add(connections: Connection[]): Promise<void> {
    await this.db.prisma.connection.createMany({ data: connections.map((connection) => this.seal(connection)) });
  }

  /** Lists all the connections that have the same owner as this one. */
  async beside({ workspaceId, ownerId }: Connection): Promise<Connection[]> {
    return (await this.db.prisma.connection.findMany({ where: { workspaceId, ownerId } })).map((row) => this.open(row));
  }

  async remove(connections: Connection[]): Promise<void> {
    const [first] = connections;
    const ids = connections.map(({ id }) => id);
    if (first)
      await this.db.prisma.connection.deleteMany({ where: { workspaceId: first.workspaceId, id: { in: ids } } });
  }

  async save(connection: Connection): Promise<void> {
    const { id, workspaceId, revision } = connection;
    const data = { ...this.seal(connection), revision: revision + 1 };
    const { count } = await this.db.prisma.connection.updateMany({ where: { id, workspaceId, revision }, data });
    if (!count)
      throw new InquestError('CONFLICT', 'Someone else changed this connection just now. Reload it, and try again.');
  }

  /** Stores the health only when it changes, so that a busy connection's row is not written at every call. */
  async noteHealth(connection: Connection, healthError: string | null): Promise<void> {
    if (connection.healthSince && connection.healthError === healthError) return;
    const { id, workspaceId, revision } = connection;
    const data = { healthError, healthSince: new Date() };
    await this.db.prisma.connection.updateMany({ where: { id, workspaceId, revision }, data });
  }

  private seal({ access, settings, ...rest }: Connection): Prisma.ConnectionCreateManyInput {
    auditSealed(rest.id, 'after', () => auditedAccess(access, this.box));
    return { ...rest, settings: settings as Prisma.InputJsonObject, sealedAccess: this.box.seal(access) };
  }
}
