import { setTimeout as sleep } from 'node:timers/promises';
import { Injectable } from '@nestjs/common';
import {
  found,
  InquestError,
  type AlertSource,
  type Caller,
  type Endpoint,
  type Input,
  type Output,
} from '@inquest/contracts';
import { Database, given, iso, newestFirst, newId, olderThan, toPage, type AlertSource as Row } from '@inquest/db';
import { Egress, kindsOf, separateCredentials } from '@inquest/egress';
import { Handles, type CallContext } from '@inquest/rpc';
import { SecretBox } from '@inquest/runtime';
import { Poller } from './poller';
import { SourceReader } from './source-reader';
import { refuseTakenName } from '../senders/taken-name';

/** Saving waits this long for the first poll, so that what fires from then on counts as new. */
const FIRST_POLL_MS = 1500;

type Address = Pick<Row, 'url' | 'sealedCredentials' | 'ca' | 'privileged'>;

function refuseUnpolledSilences({ kind, poll, allowSilences }: Pick<Row, 'kind' | 'poll' | 'allowSilences'>): void {
  if (!allowSilences || (kind === 'alertmanager' && poll)) return;
  throw new InquestError(
    'INVALID_INPUT',
    'Silences need an Alertmanager that is polled. It sends nothing about a silenced alert, not even its end.',
  );
}

@Injectable()
export class SourcesService {
  constructor(
    private readonly db: Database,
    private readonly egress: Egress,
    private readonly secrets: SecretBox,
    private readonly reader: SourceReader,
    private readonly poller: Poller,
  ) {}

  @Handles('createAlertSource')
  async create(
    { name, kind, poll, allowSilences, ...endpoint }: Input<'createAlertSource'>,
    { caller }: CallContext,
  ): Promise<AlertSource> {
    refuseUnpolledSilences({ kind, poll, allowSilences });
    const address = this.addressOf(endpoint, caller);
    await this.egress.check(address);
    const data = { id: newId(), workspaceId: caller.workspaceId, name, kind, poll, allowSilences, ...address };
    return this.afterSaving(await this.db.prisma.alertSource.create({ data }).catch(refuseTakenName('source')));
  }

  @Handles('listAlertSources')
  async list(
    { limit, cursor }: Input<'listAlertSources'>,
    { caller }: CallContext,
  ): Promise<Output<'listAlertSources'>> {
    const where = { workspaceId: caller.workspaceId, ...olderThan(cursor) };
    const rows = await this.db.prisma.alertSource.findMany({ where, ...newestFirst(limit) });
    return toPage(rows, limit, (row) => this.present(row));
  }

  @Handles('updateAlertSource')
  async update(
    { id, name, poll, allowSilences, ...endpoint }: Input<'updateAlertSource'>,
    { caller }: CallContext,
  ): Promise<AlertSource> {
    const stored = await this.find(id, caller);
    refuseUnpolledSilences({ ...stored, ...given({ poll, allowSilences }) });
    const address = this.addressOf({ ...endpoint, url: endpoint.url ?? stored.url }, caller, stored);
    await this.egress.check(address);
    const restarts = address.url !== stored.url || (poll ?? stored.poll) !== stored.poll;
    const data = {
      ...given({ name, poll, allowSilences }),
      ...address,
      ...(restarts && { polledAt: null, error: null }),
    };
    const where = { id, workspaceId: caller.workspaceId };
    return this.afterSaving(await this.db.prisma.alertSource.update({ where, data }).catch(refuseTakenName('source')));
  }

  @Handles('deleteAlertSource')
  async delete({ id }: Input<'deleteAlertSource'>, { caller }: CallContext): Promise<Output<'deleteAlertSource'>> {
    const { count } = await this.db.prisma.alertSource.deleteMany({ where: { id, workspaceId: caller.workspaceId } });
    found(count || null, 'alert source');
    await this.pollSoon(caller.workspaceId);
    return {};
  }

  @Handles('testAlertSource')
  async test(
    { id, kind, ...endpoint }: Input<'testAlertSource'>,
    { caller }: CallContext,
  ): Promise<Output<'testAlertSource'>> {
    const address = this.addressOf(endpoint, caller, id ? await this.find(id, caller) : undefined);
    const unsaved = {
      id: newId(),
      workspaceId: caller.workspaceId,
      name: kind,
      poll: false,
      allowSilences: false,
      polledAt: null,
      error: null,
    };
    const answer = await this.reader.read({ ...unsaved, kind, ...address }, { checkAddress: true });
    if (!answer.ok) return { ok: false, error: answer.error };
    return { ok: true, alertCount: answer.sightings.filter(({ suppressed }) => !suppressed).length };
  }

  private async find(id: string, { workspaceId }: Caller): Promise<Row> {
    return found(await this.db.prisma.alertSource.findFirst({ where: { id, workspaceId } }), 'alert source');
  }

  /**
   * Stored credentials are dropped when the address moves to another server. An operator's permission to reach an
   * address is dropped when the address changes.
   */
  private addressOf(endpoint: Endpoint, caller: Caller, stored?: Row): Address {
    const { url, credentials, ca = stored?.ca ?? null } = separateCredentials(endpoint);
    const kept = stored && new URL(stored.url).origin === new URL(url).origin ? stored.sealedCredentials : null;
    return {
      url,
      ca,
      sealedCredentials: credentials ? this.secrets.seal(credentials) : kept,
      privileged: caller.operator || (stored?.url === url && stored.privileged),
    };
  }

  /** This also takes the marks of silence off the alerts of a source that is no longer polled. */
  private async pollSoon(workspaceId: string): Promise<void> {
    await Promise.race([this.poller.poll(workspaceId), sleep(FIRST_POLL_MS, null, { ref: false })]);
  }

  private async afterSaving(row: Row): Promise<AlertSource> {
    const { id, workspaceId } = row;
    await this.pollSoon(workspaceId);
    return this.present((await this.db.prisma.alertSource.findFirst({ where: { id, workspaceId } })) ?? row);
  }

  private present(row: Row): AlertSource {
    const { id, name, url, ca, poll, allowSilences, error } = row;
    const credentialKinds = kindsOf(this.reader.credentialsOf(row));
    return {
      id,
      name,
      kind: row.kind as AlertSource['kind'],
      url,
      credentialKinds,
      ca,
      poll,
      allowSilences,
      polledAt: iso(row.polledAt),
      error,
    };
  }
}
