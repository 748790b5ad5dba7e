import { randomUUID } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { Injectable, type OnModuleInit } from '@nestjs/common';
import type { FastifyInstance } from 'fastify';
import { BUILT_IN_ROLES, type Caller } from '@inquest/contracts';
import { Database } from '@inquest/db';
import { Config, Log, Measures, type GaugeValue } from '@inquest/runtime';
import { Dispatcher } from '../http/dispatcher';
import { FirstStart } from '../workspaces/first-start';
import { withProvisioningLock } from './lock';
import { applyEntry, describeFailure } from './apply-entry';
import { Names, type Call } from './names';
import { readProvisioning } from './read-files';
import type { Entry } from './sections';

const LONGEST_PAUSE_MS = 300_000;

/**
 * Applies the provisioning files. An error in them stops the gateway from starting. An entry that a service refuses, or
 * is not yet up to accept, is retried instead, because one unreachable server must not stop alerts from arriving.
 */
@Injectable()
export class Provisioner implements OnModuleInit {
  private pending: Entry[] = [];

  constructor(
    private readonly config: Config,
    private readonly db: Database,
    private readonly dispatcher: Dispatcher,
    private readonly firstStart: FirstStart,
    private readonly log: Log,
  ) {}

  async onModuleInit(): Promise<void> {
    const path = this.config.env.INQUEST_PROVISIONING;
    if (path) this.pending = await readProvisioning(path, process.env);
  }

  /** A gateway applies its files only when it starts, so in a rolling update the new files win. */
  mount(server: FastifyInstance): void {
    if (!this.pending.length) return;
    const stopping = new AbortController();
    let done: Promise<void> | undefined;
    server.addHook('onListen', async () => {
      done = this.provision(stopping.signal);
    });
    server.addHook('preClose', async () => {
      stopping.abort();
      await done;
    });
  }

  @Measures({ name: 'inquest_provisioning_pending', help: 'Provisioned entries that have not been applied.' })
  async countPending(): Promise<GaugeValue[]> {
    return [{ value: this.pending.length }];
  }

  private async provision(stopping: AbortSignal): Promise<void> {
    const entries = this.pending.length;
    for (let pause = 1000; !stopping.aborted; pause = Math.min(pause * 2, LONGEST_PAUSE_MS)) {
      await withProvisioningLock(this.config.env.DATABASE_URL, stopping, (signal) => this.applyPending(signal)).catch(
        (err: unknown) => stopping.aborted || this.log.warn({ err }, 'Cannot provision; it will be tried again'),
      );
      if (!this.pending.length) return this.log.info({ entries }, 'Provisioning is applied');
      await sleep(pause, undefined, { signal: stopping }).catch(() => undefined);
    }
  }

  private async applyPending(signal: AbortSignal): Promise<void> {
    const workspaces = new Map<string | undefined, Names>();
    for (const entry of this.pending) {
      const { workspace } = entry;
      try {
        const names = workspaces.get(workspace) ?? new Names(this.callAs(await this.callerIn(workspace), signal));
        workspaces.set(workspace, names);
        await applyEntry(names, entry);
        this.pending = this.pending.filter((other) => other !== entry);
      } catch (error) {
        signal.throwIfAborted();
        this.log.warn({ reason: describeFailure(entry, error) }, 'Cannot provision an entry; it will be tried again');
      }
    }
  }

  private callAs(caller: Caller, signal: AbortSignal): Call {
    return async (name, input) => {
      signal.throwIfAborted();
      return JSON.parse(
        await this.dispatcher.run(name, input, { caller, requestId: randomUUID(), address: 'provisioning' }),
      );
    };
  }

  /** Whoever can write the files runs the instance, so the files act as its operator. */
  private async callerIn(name?: string): Promise<Caller> {
    const { operator } = this.firstStart;
    const found = name
      ? await this.db.acrossWorkspaces.workspace.findMany({ where: { name } })
      : [{ id: operator.workspaceId }];
    const [workspace] = found;
    if (!workspace || found.length > 1)
      throw new Error(`${found.length} workspaces are named "${name}"; there must be one.`);
    const permissions = BUILT_IN_ROLES.admin;
    return {
      workspaceId: workspace.id,
      userId: operator.userId,
      keyId: null,
      permissions,
      operator: true,
      via: 'system',
    };
  }
}
