import { Injectable } from '@nestjs/common';
import { found, type IncidentRules, type Input } from '@inquest/contracts';
import { Database, toJson } from '@inquest/db';
import { refuseWrongMatchers } from '@inquest/matchers';
import { Handles, type CallContext } from '@inquest/rpc';
import { loadSettings } from '../incidents/settings';

@Injectable()
export class RulesService {
  constructor(private readonly db: Database) {}

  @Handles('getIncidentRules')
  async get(_input: unknown, { caller }: CallContext): Promise<IncidentRules> {
    const { polledShapes: _shapes, ...rules } = await loadSettings(this.db, caller.workspaceId);
    return rules;
  }

  @Handles('updateIncidentRules')
  async update(input: Input<'updateIncidentRules'>, context: CallContext): Promise<IncidentRules> {
    const { workspaceId } = context.caller;
    refuseWrongMatchers(input.rules?.flatMap(({ match }) => match));
    for (const { agentId: id } of input.rules ?? [])
      if (id) found(await this.db.prisma.agentView.findFirst({ where: { workspaceId, id } }), 'agent');
    await this.db.query(
      `INSERT INTO intake_settings (workspace_id, rules) VALUES ($1, $2)
       ON CONFLICT (workspace_id) DO UPDATE SET rules = intake_settings.rules || excluded.rules`,
      [workspaceId, toJson(input)],
    );
    return this.get({}, context);
  }
}
