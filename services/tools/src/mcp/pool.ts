import { Injectable, type OnApplicationShutdown } from '@nestjs/common';
import { LRUCache } from 'lru-cache';
import { Egress } from '@inquest/egress';
import type { Connection } from '../connections/connection';
import { Limits } from '../limits/limits';
import { ServerLost, type McpServer } from './server';
import type { Session } from './session';

const IDLE_MS = 10 * 60_000;

interface Entry {
  /**
   * The settings that the session was opened with. They differ from the connection's after an edit on another replica.
   */
  key: string;
  opening: Promise<Session>;
  session?: Session;
}

/** Keeps one client for each connection. A connection has one owner, so two owners never share a client. */
@Injectable()
export class McpPool implements OnApplicationShutdown {
  private readonly entries = new LRUCache<string, Entry>({
    max: 500,
    ttl: IDLE_MS,
    ttlAutopurge: true,
    updateAgeOnGet: true,
    dispose: ({ opening }) =>
      void opening.then(
        (session) => session.retire(),
        () => undefined,
      ),
  });

  constructor(
    private readonly egress: Egress,
    private readonly limits: Limits,
  ) {}

  serverOf(connection: Connection): McpServer {
    const timeout = connection.limits.timeoutSeconds * 1000;
    return {
      definitions: (fresh) => this.withRetry(connection, (session) => session.definitions(fresh, timeout)),
      call: (definition, args, access, signal) =>
        this.limits.gate(
          connection,
          signal,
        )(async () => {
          if (access === 'write')
            return (await this.entryOf(connection).opening).call(definition, args, timeout, signal);
          return this.withRetry(connection, async (session) => {
            // A server that has restarted may be a new version.
            const current = await session.definitions(false, timeout);
            if (!current.some(({ digest }) => digest === definition.digest))
              throw new Error(`${definition.tool.name} has changed, and is off until it is reviewed again.`);
            return session.call(definition, args, timeout, signal);
          });
        }),
    };
  }

  drop(connectionId: string): void {
    this.entries.delete(connectionId);
  }

  async onApplicationShutdown(): Promise<void> {
    await Promise.all([...this.entries.values()].map(({ session }) => session?.end()));
    this.entries.clear();
  }

  /** Runs a read. If the pooled session has died since its last use, the read is retried once on a new session. */
  private async withRetry<Result>(
    connection: Connection,
    read: (session: Session) => Promise<Result>,
  ): Promise<Result> {
    const { opening, session } = this.entryOf(connection);
    try {
      return await read(await opening);
    } catch (error) {
      if (!session || !(error instanceof ServerLost) || !error.maybeStale) throw error;
      return read(await this.entryOf(connection).opening);
    }
  }

  private entryOf(connection: Connection): Entry {
    const { id, access, settings, limits } = connection;
    const key = JSON.stringify([access.endpoint, access.program, access.privileged, settings.transport]);
    const known = this.entries.get(id);
    if (known?.key === key && !known.session?.lost) return known;
    const opening = import('./session').then(({ Session }) =>
      new Session(connection, this.egress).open(limits.timeoutSeconds * 1000),
    );
    const entry: Entry = { key, opening };
    opening.then(
      (session) => (entry.session = session),
      () => this.entries.peek(id) === entry && this.drop(id),
    );
    this.entries.set(id, entry);
    return entry;
  }
}
