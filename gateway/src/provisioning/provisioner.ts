import { randomUUID } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { Injectable, type OnModuleInit } from '@nestjs/common';
import { BUILT_IN_ROLES, type Caller } from '@inquest/contracts';
import { Database } from '@inquest/db';
import { Every } from '@inquest/jobs';
import { Config, Log, Measures, type Reading } from '@inquest/runtime';
import { Dispatcher } from '../http/dispatcher';
import { FirstStart } from '../setup/first-start';
import { applyEntry, describeFailure, type Call } from './apply-entry';
import { readProvisioning } from './read-files';
import type { Entry } from './sections';

const LONGEST_PAUSE_MS = 300_000;

/**
 * A fault in the files stops the gateway from starting. What a service refuses, or is not yet there to take, is only
 * tried again: one unreachable server must not keep alerts out.
 */
@Injectable()
export class Provisioner implements OnModuleInit {
  private entries: Entry[] = [];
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
    if (path) this.entries = await readProvisioning(path, process.env);
  }

  /** Once for each time that this gateway takes the lead, so that after a rolling update the new files have the last word. */
  @Every(2 ** 31 - 1)
  async provision(signal: AbortSignal): Promise<void> {
    if (!this.entries.length) return;
    this.pending = this.entries;
    try {
      for (let pause = 1000; this.pending.length; pause = Math.min(pause * 2, LONGEST_PAUSE_MS)) {
        this.pending = await this.apply(this.pending, signal);
        if (this.pending.length) await sleep(pause, undefined, { signal });
      }
      this.log.info({ entries: this.entries.length }, 'Provisioning is applied');
    } finally {
      this.pending = [];
    }
  }

  @Measures({ name: 'inquest_provisioning_pending', help: 'Provisioned entries that have not been applied.' })
  async countPending(): Promise<Reading[]> {
    return [{ value: this.pending.length }];
  }

  /** Resolves to those that failed. */
  private async apply(entries: Entry[], signal: AbortSignal): Promise<Entry[]> {
    const failed: Entry[] = [];
    for (const entry of entries) {
      try {
        await applyEntry(this.callAs(await this.callerIn(entry.workspace), signal), entry);
      } catch (error) {
        signal.throwIfAborted();
        this.log.warn({ reason: describeFailure(entry, error) }, 'Cannot provision an entry; it will be tried again');
        failed.push(entry);
      }
    }
    return failed;
  }

  private callAs(caller: Caller, signal: AbortSignal): Call {
    return async (name, input) => {
      signal.throwIfAborted();
      return JSON.parse(
        await this.dispatcher.run(name, input, { caller, requestId: randomUUID(), address: 'provisioning' }),
      );
    };
  }

  /** Whoever can write the files runs the instance, so they speak as its operator. */
  private async callerIn(name?: string): Promise<Caller> {
    const { founder } = this.firstStart;
    const found = name
      ? await this.db.acrossWorkspaces.workspace.findMany({ where: { name } })
      : [{ id: founder.workspaceId }];
    if (found.length !== 1) throw new Error(`${found.length} workspaces are named "${name}"; there must be one.`);
    const permissions = BUILT_IN_ROLES.admin;
    return {
      workspaceId: found[0]!.id,
      userId: founder.userId,
      keyId: null,
      permissions,
      operator: true,
      via: 'system',
    };
  }
}
