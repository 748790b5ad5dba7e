import { BUILT_IN_ROLES, type Caller, type OperationName, type Output, type Request } from '@inquest/contracts';
import { Database } from '@inquest/db';
import { Directory, Rpc } from '@inquest/rpc';
import { loadConfig, Log } from '@inquest/runtime';

/** Lets a test call services directly. It is loaded on first use, since it brings in Nest and Prisma. */
export class ServiceLink {
  private readonly db: Database;
  private readonly rpc: Rpc;

  constructor(env: Record<string, string>) {
    const config = loadConfig(env);
    const log = Log.create(config);
    this.db = new Database(config, log);
    this.rpc = new Rpc(new Directory(this.db, log), config);
  }

  async call<Name extends OperationName>(
    name: Name,
    input: Request<Name>,
    caller: Partial<Caller>,
  ): Promise<Output<Name>> {
    const { workspaceId, userId } = caller;
    const person = workspaceId && userId ? { workspaceId, userId } : await this.findOperator();
    return this.rpc.call(name, input, {
      ...person,
      keyId: null,
      permissions: BUILT_IN_ROLES.admin,
      operator: true,
      via: 'system',
      ...caller,
    });
  }

  private async findOperator(): Promise<{ workspaceId: string; userId: string }> {
    const [operator] = await this.db.query<{ workspaceId: string; userId: string }>(
      'SELECT workspace_id AS "workspaceId", user_id AS "userId" FROM v_principals WHERE operator ORDER BY workspace_id LIMIT 1',
    );
    if (!operator) throw new Error('There is no operator yet. Start the gateway, or name a workspace and a user.');
    return operator;
  }

  async close(): Promise<void> {
    this.rpc.close();
    await this.db.close();
  }
}
