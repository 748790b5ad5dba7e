import { Injectable } from '@nestjs/common';
import { found, InquestError, type AlertFormat, type AlertSender, type Input, type Output } from '@inquest/contracts';
import { Database, given, newestFirst, newId, olderThan, Prisma, toPage, type AlertSender as Row } from '@inquest/db';
import { Handles, type CallContext } from '@inquest/rpc';
import { SecretBox } from '@inquest/runtime';
import { PRESETS } from '../formats/presets';
import { FORMATS } from '../formats/read-payload';
import { refuseTakenName } from './taken-name';
import { isSigning } from './sender-check';

type Settings = Omit<Input<'updateAlertSender'>, 'id'>;

const toSender = (row: Row): AlertSender => ({
  id: row.id,
  name: row.name,
  format: row.format as AlertFormat,
  signed: isSigning(row),
  topicArns: row.topicArns,
  mapping: row.mapping as AlertSender['mapping'],
});

/** Refuses a setting that the format ignores, because an admin could mistake it for protection. */
function refuseUnused(format: AlertFormat, { signingSecret, topicArns, mapping }: Settings): void {
  const fault =
    (signingSecret && !FORMATS[format].isSigned && `${format} payloads are not signed with a secret.`) ||
    (topicArns?.length && format !== 'cloudwatch' && 'Only a cloudwatch sender has topics.') ||
    (mapping && format !== 'generic' && 'Only a generic sender has a mapping.');
  if (fault) throw new InquestError('INVALID_INPUT', fault);
}

@Injectable()
export class SendersService {
  constructor(
    private readonly db: Database,
    private readonly secrets: SecretBox,
  ) {}

  @Handles('createAlertSender')
  async create(
    { name, format, ...settings }: Input<'createAlertSender'>,
    { caller }: CallContext,
  ): Promise<AlertSender> {
    const data = {
      id: newId(),
      workspaceId: caller.workspaceId,
      name,
      format,
      topicArns: [],
      ...this.columns(format, settings),
    };
    return toSender(await this.db.prisma.alertSender.create({ data }).catch(refuseTakenName('sender')));
  }

  @Handles('listAlertSenders')
  async list(
    { limit, cursor }: Input<'listAlertSenders'>,
    { caller }: CallContext,
  ): Promise<Output<'listAlertSenders'>> {
    const where = { workspaceId: caller.workspaceId, ...olderThan(cursor) };
    return toPage(await this.db.prisma.alertSender.findMany({ where, ...newestFirst(limit) }), limit, toSender);
  }

  @Handles('updateAlertSender')
  async update({ id, ...settings }: Input<'updateAlertSender'>, { caller }: CallContext): Promise<AlertSender> {
    const where = { id, workspaceId: caller.workspaceId };
    const { format } = found(await this.db.prisma.alertSender.findFirst({ where }), 'sender');
    return toSender(
      await this.db.prisma.alertSender.update({ where, data: this.columns(format as AlertFormat, settings) }),
    );
  }

  @Handles('deleteAlertSender')
  async delete({ id }: Input<'deleteAlertSender'>, { caller }: CallContext): Promise<Output<'deleteAlertSender'>> {
    const { count } = await this.db.prisma.alertSender.deleteMany({ where: { id, workspaceId: caller.workspaceId } });
    found(count || null, 'sender');
    return {};
  }

  @Handles('listMappingPresets')
  async presets(): Promise<Output<'listMappingPresets'>> {
    return { items: PRESETS.map(({ name, mapping }) => ({ name, mapping })) };
  }

  private columns(
    format: AlertFormat,
    settings: Settings,
  ): Pick<Prisma.AlertSenderCreateManyInput, 'sealedSecret' | 'topicArns' | 'mapping'> {
    refuseUnused(format, settings);
    const { signingSecret, topicArns, mapping } = settings;
    return given({
      sealedSecret: signingSecret && this.secrets.seal(signingSecret),
      topicArns,
      mapping: mapping === null ? Prisma.DbNull : mapping,
    });
  }
}
