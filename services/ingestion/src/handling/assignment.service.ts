import { Injectable } from '@nestjs/common';
import { InquestError, type Incident, type Input, type Output } from '@inquest/contracts';
import { Database } from '@inquest/db';
import { Handles, type CallContext } from '@inquest/rpc';
import { ActionsService } from '../incidents/actions.service';
import type { IncidentRow } from '../incidents/incident-row';
import type { IncidentWork } from '../incidents/incident-store';

type Person = Output<'listAssignees'>['items'][number];

const ASSIGNEES = `SELECT u.id, u.name FROM v_principals p JOIN v_users u ON u.id = p.user_id
  WHERE p.workspace_id = $1 AND p.key_id IS NULL AND 'incidents:write' = ANY (p.permissions)`;

async function assign(
  { tx, workspaceId, tracker }: IncidentWork,
  incident: IncidentRow,
  userId: string | null,
): Promise<void> {
  const [person] = await tx.query<Person>(`${ASSIGNEES} AND u.id = $2`, [workspaceId, userId]);
  if (userId && !person)
    throw new InquestError('INVALID_INPUT', 'userId: must be a person of this workspace who may act on incidents');
  if (incident.assigneeId === userId) return;
  tracker.update(incident, { assigneeId: userId, handled: true });
  tracker.note(incident, 'assigned', person?.name ?? null);
}

/** Assigns incidents to people. */
@Injectable()
export class AssignmentService {
  constructor(
    private readonly db: Database,
    private readonly actions: ActionsService,
  ) {}

  @Handles('takeIncident')
  take({ id }: Input<'takeIncident'>, { caller }: CallContext): Promise<Incident> {
    return this.actions.act(caller, id, async (work, incident) => {
      await assign(work, incident, caller.userId);
      if (incident.status === 'open') work.tracker.reopen(incident, 'acknowledged');
    });
  }

  @Handles('assignIncident')
  assign({ id, userId }: Input<'assignIncident'>, { caller }: CallContext): Promise<Incident> {
    return this.actions.act(caller, id, (work, incident) => assign(work, incident, userId));
  }

  @Handles('listAssignees')
  async assignees(_input: Input<'listAssignees'>, { caller }: CallContext): Promise<Output<'listAssignees'>> {
    return { items: await this.db.query<Person>(`${ASSIGNEES} ORDER BY lower(u.name), u.id`, [caller.workspaceId]) };
  }
}
