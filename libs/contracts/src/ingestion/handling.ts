import { z } from 'zod';
import { operationsOf } from '../core/operation';
import { byId, id, nothing, page, pageQuery, time } from '../core/primitives';
import { incident } from './incidents';

const incidentNote = z.object({ id, text: z.string(), userName: z.string().nullable(), createdAt: time });

export const handlingOperations = operationsOf('ingestion', {
  takeIncident: {
    summary: 'Assign an incident to yourself, and acknowledge it if it is open',
    route: 'POST /v1/incidents/{id}/take',
    permission: 'incidents:write',
    input: byId,
    output: incident,
  },
  assignIncident: {
    summary: 'Assign an incident to a person, or with null to nobody',
    route: 'POST /v1/incidents/{id}/assign',
    permission: 'incidents:write',
    input: byId.extend({ userId: id.nullable() }),
    output: incident,
  },
  listAssignees: {
    summary: 'List the people who may act on incidents, by name',
    route: 'GET /v1/incident-assignees',
    permission: 'incidents:write',
    input: nothing,
    output: z.object({ items: z.array(z.object({ id, name: z.string() })) }),
  },
  addIncidentNote: {
    summary: 'Add a note to an incident',
    route: 'POST /v1/incidents/{id}/notes',
    permission: 'incidents:write',
    status: 201,
    input: byId.extend({ text: z.string().trim().min(1).max(4000) }),
    output: incidentNote,
  },
  listIncidentNotes: {
    summary: 'List the notes of an incident and of those merged into it, the newest first',
    route: 'GET /v1/incidents/{id}/notes',
    permission: 'alerts:read',
    input: pageQuery.extend({ id }),
    output: page(incidentNote),
  },
});

export type IncidentNote = z.infer<typeof incidentNote>;
