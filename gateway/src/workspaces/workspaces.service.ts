import { Injectable } from '@nestjs/common';
import { found, language, workspaceSettings, type Input, type Output, type Workspace } from '@inquest/contracts';
import { Database, given, type Workspace as WorkspaceRow } from '@inquest/db';
import { Handles, type CallContext } from '@inquest/rpc';
import { personOf, requireOperator } from '../credentials/grants';
import { KeysService } from '../keys/keys.service';
import { insertWorkspace } from './new-workspace';

type Settings = Record<string, object>;

export function toWorkspace(row: WorkspaceRow): Workspace {
  return {
    id: row.id,
    name: row.name,
    language: language.parse(row.language),
    settings: workspaceSettings.parse(row.settings),
  };
}

function merge(settings: Settings, changes: Settings): Settings {
  const changed = Object.entries(changes).map(([group, fields]) => [group, { ...settings[group], ...fields }]);
  return { ...settings, ...Object.fromEntries(changed) };
}

@Injectable()
export class WorkspacesService {
  constructor(
    private readonly db: Database,
    private readonly keys: KeysService,
  ) {}

  @Handles('getWorkspace')
  async get(_input: Input<'getWorkspace'>, { caller }: CallContext): Promise<Workspace> {
    return toWorkspace(await this.db.prisma.workspace.findUniqueOrThrow({ where: { id: caller.workspaceId } }));
  }

  @Handles('updateWorkspace')
  update({ settings = {}, ...fields }: Input<'updateWorkspace'>, { caller }: CallContext): Promise<Workspace> {
    const id = caller.workspaceId;
    return this.db.transaction(async (tx) => {
      const [row] = await tx.query<{ settings: Settings }>(
        'SELECT settings FROM workspaces WHERE id = $1 FOR NO KEY UPDATE',
        [id],
      );
      const data = { ...given(fields), settings: merge(found(row, 'workspace').settings, settings) };
      return toWorkspace(await tx.prisma.workspace.update({ where: { id }, data }));
    });
  }

  @Handles('createWorkspace')
  async create(
    { keyName, ...fields }: Input<'createWorkspace'>,
    { caller }: CallContext,
  ): Promise<Output<'createWorkspace'>> {
    requireOperator(caller);
    const { userId } = personOf(caller);
    return this.db.transaction(async (tx) => {
      const workspace = await insertWorkspace(tx, { ...fields, adminId: userId });
      const made = keyName ? await this.keys.mint(tx, caller, { name: keyName }, workspace.id) : null;
      return { ...toWorkspace(workspace), key: made?.key ?? null };
    });
  }
}
