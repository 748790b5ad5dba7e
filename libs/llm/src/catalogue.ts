import { Injectable } from '@nestjs/common';
import { found, type Caller, type Credentials, type Input, type Model } from '@inquest/contracts';
import {
  Database,
  given,
  iso,
  newId,
  takeTurn,
  type Model as ModelRow,
  type Prisma,
  type Transaction,
} from '@inquest/db';
import { Egress, kindsOf, separateCredentials } from '@inquest/egress';
import { SecretBox } from '@inquest/runtime';
import { credentialsFor } from './endpoint';

const DEFAULTS = {
  contextTokens: 32_768,
  inputPrice: 0,
  outputPrice: 0,
  toolCalling: true,
  timeoutSeconds: 120,
  extraBody: {},
};

/** What was learnt from earlier calls holds only for the settings that they were made with, so a change resets it. */
const NOTHING_LEARNT = { quirks: [], foundContextTokens: null, tokenRatio: null };

type Address = Pick<Input<'createModel'>, 'baseUrl' | 'apiKey' | 'credentials'>;

/** Stores a workspace's models. */
@Injectable()
export class Catalogue {
  constructor(
    private readonly db: Database,
    private readonly egress: Egress,
    private readonly box: SecretBox,
  ) {}

  async add(
    caller: Caller,
    { baseUrl, apiKey, credentials, default: wanted, ...settings }: Input<'createModel'>,
  ): Promise<ModelRow> {
    const { workspaceId } = caller;
    const address = await this.address({ baseUrl, apiKey, credentials }, caller.operator);
    return this.inTurn(workspaceId, async (tx) => {
      const isDefault = wanted ?? !(await tx.prisma.model.count({ where: { workspaceId, kind: settings.kind } }));
      if (isDefault) await clearDefault(tx, workspaceId, settings.kind);
      const data = { ...DEFAULTS, ...given(settings), ...address, id: newId(), workspaceId, isDefault };
      return tx.prisma.model.create({ data: data as Prisma.ModelCreateInput });
    });
  }

  async change(
    caller: Caller,
    { id, baseUrl, apiKey, credentials, default: isDefault, ...settings }: Input<'updateModel'>,
  ): Promise<ModelRow> {
    const where = { workspaceId: caller.workspaceId, id };
    const before = await this.get(caller, id);
    const moved = baseUrl !== undefined && baseUrl !== before.baseUrl;
    const rekeyed = apiKey !== undefined || credentials !== undefined;
    const address =
      moved || rekeyed
        ? await this.address(
            { baseUrl: baseUrl ?? before.baseUrl, apiKey, credentials },
            moved ? caller.operator : before.privileged,
          )
        : {};
    return this.inTurn(caller.workspaceId, async (tx) => {
      if (isDefault) await clearDefault(tx, caller.workspaceId, before.kind);
      const [row] = await tx.prisma.model.updateManyAndReturn({
        where,
        data: { ...given({ ...settings, isDefault }), ...address, ...NOTHING_LEARNT } as Prisma.ModelUpdateInput,
      });
      return found(row, 'model');
    });
  }

  async get({ workspaceId }: Caller, id: string): Promise<ModelRow> {
    return found(await this.db.prisma.model.findFirst({ where: { workspaceId, id } }), 'model');
  }

  /** The oldest other model of its kind takes a default's place, so that agents are not left with none. */
  async remove({ workspaceId }: Caller, id: string): Promise<void> {
    await this.inTurn(workspaceId, async ({ prisma }) => {
      const { kind, isDefault } = found(await prisma.model.findFirst({ where: { workspaceId, id } }), 'model');
      await prisma.model.deleteMany({ where: { workspaceId, id } });
      if (!isDefault) return;
      const next = await prisma.model.findFirst({ where: { workspaceId, kind }, orderBy: { id: 'asc' } });
      if (next) await prisma.model.updateMany({ where: { workspaceId, id: next.id }, data: { isDefault: true } });
    });
  }

  describe({
    workspaceId: _workspace,
    privileged: _privileged,
    quirks: _quirks,
    tokenRatio: _ratio,
    sealedCredentials,
    isDefault,
    createdAt,
    ...settings
  }: ModelRow): Model {
    const credentialKinds = kindsOf(sealedCredentials ? this.box.open<Credentials>(sealedCredentials) : {});
    return { ...settings, default: isDefault, credentialKinds, createdAt: iso(createdAt) } as Model;
  }

  private async address(
    { baseUrl, apiKey, credentials }: Address,
    privileged: boolean,
  ): Promise<Pick<ModelRow, 'baseUrl' | 'privileged' | 'sealedCredentials'>> {
    const key = apiKey ? credentialsFor(baseUrl, apiKey) : {};
    const headers = (credentials?.headers ?? key.headers) && { ...credentials?.headers, ...key.headers };
    const endpoint = separateCredentials({
      url: baseUrl,
      credentials: { ...credentials, ...key, ...(headers && { headers }) },
    });
    await this.egress.check({ url: endpoint.url, privileged });
    return { baseUrl: endpoint.url, privileged, sealedCredentials: this.box.seal(endpoint.credentials ?? {}) };
  }

  /** Runs under a lock, because two changes at once could each make a default. */
  private inTurn<Result>(workspaceId: string, work: (tx: Transaction) => Promise<Result>): Promise<Result> {
    return this.db.transaction(async (tx) => {
      await takeTurn(tx, 'models', workspaceId);
      return work(tx);
    });
  }
}

async function clearDefault(tx: Transaction, workspaceId: string, kind: string): Promise<void> {
  await tx.prisma.model.updateMany({ where: { workspaceId, kind, isDefault: true }, data: { isDefault: false } });
}
