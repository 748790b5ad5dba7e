import { Injectable } from '@nestjs/common';
import { found, InquestError, type Caller, type Channel, type Input, type Output } from '@inquest/contracts';
import {
  auditSealed,
  Database,
  given,
  iso,
  isUniqueViolation,
  newestFirst,
  newId,
  olderThan,
  toPage,
  type Channel as Row,
} from '@inquest/db';
import { Egress } from '@inquest/egress';
import { refuseWrongMatchers } from '@inquest/matchers';
import { Callers, Handles, type CallContext } from '@inquest/rpc';
import { Config, SecretBox } from '@inquest/runtime';
import { ChannelHealth } from './channel-health';
import { testMessage } from './notices';
import { OUT_OF_DATE, Queue } from './queue';
import type { Kind, Settings } from '../channels/kind';
import { kindOf, KINDS } from '../channels/kinds';
import { Links } from '../channels/links';
import { settle, shownOf } from '../channels/settings';

/** Channels are limited because every change of an incident is checked against each of them. */
const MAX_CHANNELS = 200;

/** A channel that is off hears of no change, so without this a card would say "Open" for ever. */
const CATCH_UP = `UPDATE deliveries SET ${OUT_OF_DATE} FROM v_incidents incident
  WHERE deliveries.workspace_id = $1 AND channel_id = $2 AND deliveries.status = 'sent' AND incident.id = incident_id
    AND (incident.resolved_at IS NULL OR incident.resolved_at > sent_at)`;

function refuseTakenName(error: unknown): never {
  throw isUniqueViolation(error) ? new InquestError('CONFLICT', 'Another channel has this name.') : error;
}

@Injectable()
export class ChannelsService {
  constructor(
    private readonly db: Database,
    private readonly egress: Egress,
    private readonly secrets: SecretBox,
    private readonly links: Links,
    private readonly queue: Queue,
    private readonly health: ChannelHealth,
    private readonly callers: Callers,
    private readonly config: Config,
  ) {}

  @Handles('listChannelKinds')
  async kinds(): Promise<Output<'listChannelKinds'>> {
    const items = KINDS.map(({ name, label, guide, snippet, minLevel, fields }) => {
      return {
        name,
        label,
        guide,
        snippet,
        minLevel,
        fields: fields.map(({ shape: _shape, generate: _generate, ...field }) => field),
      };
    });
    return { items };
  }

  @Handles('createChannel')
  async create(
    { settings: entered, ...rest }: Input<'createChannel'>,
    { caller }: CallContext,
  ): Promise<Output<'createChannel'>> {
    const { workspaceId, operator } = caller;
    refuseWrongMatchers(rest.match);
    const kind = kindOf(rest.kind);
    const { settings, generated } = settle(kind, entered);
    if ((await this.db.prisma.channel.count({ where: { workspaceId } })) >= MAX_CHANNELS)
      throw new InquestError('CONFLICT', `A workspace has at most ${MAX_CHANNELS} channels.`);
    const minLevel = rest.minLevel ?? kind.minLevel ?? 'critical';
    const data = { id: newId(), workspaceId, ...rest, minLevel, ...(await this.toColumns(kind, settings, operator)) };
    return { ...this.present(await this.db.prisma.channel.create({ data }).catch(refuseTakenName)), generated };
  }

  @Handles('listChannels')
  async list({ limit, cursor }: Input<'listChannels'>, { caller }: CallContext): Promise<Output<'listChannels'>> {
    const where = { workspaceId: caller.workspaceId, ...olderThan(cursor) };
    return toPage(await this.db.prisma.channel.findMany({ where, ...newestFirst(limit) }), limit, (row) =>
      this.present(row),
    );
  }

  @Handles('updateChannel')
  async update({ id, settings: entered, ...rest }: Input<'updateChannel'>, { caller }: CallContext): Promise<Channel> {
    const { workspaceId } = caller;
    refuseWrongMatchers(rest.match);
    const row = await this.find(id, caller);
    const data = { ...given(rest), ...(entered && (await this.changeSettings(row, entered, caller))) };
    const changed = await this.db.prisma.channel.update({ where: { workspaceId, id }, data }).catch(refuseTakenName);
    if (!row.enabled && changed.enabled)
      await this.queue.change(workspaceId, id, (tx) => tx.query(CATCH_UP, [workspaceId, id]));
    if (changed.sealedSettings !== row.sealedSettings) await this.health.resendMissed(changed);
    return this.present(changed);
  }

  @Handles('deleteChannel')
  async delete({ id }: Input<'deleteChannel'>, { caller }: CallContext): Promise<Output<'deleteChannel'>> {
    const { count } = await this.db.prisma.channel.deleteMany({ where: { id, workspaceId: caller.workspaceId } });
    found(count || null, 'channel');
    return {};
  }

  @Handles('testChannel')
  async test({ id }: Input<'testChannel'>, { caller }: CallContext): Promise<Output<'testChannel'>> {
    const row = await this.find(id, caller);
    const { kind, link, explain } = this.links.open(row);
    const message = testMessage(row.name, await this.callers.languageOf(caller.workspaceId), this.config.publicUrl);
    const sending = { key: newId(), externalId: null, threadId: null, maybePostedSince: null };
    const attempt = kind.check?.(link) ?? kind.send(link, kind.render(message, link.settings), sending);
    const error = await attempt.then(() => null, explain);
    await this.health.report(row, error);
    return error === null ? { ok: true } : { ok: false, error };
  }

  private async find(id: string, { workspaceId }: Caller): Promise<Row> {
    return found(await this.db.prisma.channel.findFirst({ where: { id, workspaceId } }), 'channel');
  }

  /** An operator's permission to reach an address is dropped when the address changes. */
  private async changeSettings(row: Row, entered: Record<string, string>, { operator }: Caller): Promise<Partial<Row>> {
    const { kind, link } = this.links.open(row);
    const { settings } = settle(kind, entered, link.settings);
    if (JSON.stringify(settings) === JSON.stringify(link.settings)) return {};
    auditSealed(row.id, 'before', () => ({ target: kind.target(link.settings) }));
    auditSealed(row.id, 'after', () => ({ target: kind.target(settings) }));
    const privileged = operator || (row.privileged && settings.url === link.settings.url);
    return { ...(await this.toColumns(kind, settings, privileged)), error: null };
  }

  private async toColumns(
    kind: Kind,
    settings: Settings,
    privileged: boolean,
  ): Promise<Pick<Row, 'sealedSettings' | 'privileged' | 'app'>> {
    await this.egress.check({ url: settings.url, privileged });
    const { origin, pathname } = new URL(settings.url);
    const app = kind.chat ? `${origin}${pathname.replace(/\/+$/, '')} ${kind.chat.appId(settings)}` : null;
    return { sealedSettings: this.secrets.seal(settings), privileged, app };
  }

  private present(row: Row): Channel {
    const { id, name, enabled, match, error } = row;
    const { kind, link } = this.links.open(row);
    return {
      id,
      name,
      kind: kind.name,
      enabled,
      minLevel: row.minLevel as Channel['minLevel'],
      match,
      settings: shownOf(kind, link.settings),
      target: kind.target(link.settings),
      error,
      socket: kind.chat && enabled ? { open: row.listening, error: row.socketError } : null,
      createdAt: iso(row.createdAt),
    };
  }
}
