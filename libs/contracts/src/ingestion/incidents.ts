import { z } from 'zod';
import { verdict } from '../analysis/analysis';
import { recovery } from '../analysis/recovery';
import { operationsOf } from '../core/operation';
import { byId, id, labels, name, nothing, page, pageQuery, time } from '../core/primitives';
import { diagnosticStatus } from '../diagnosis/records';
import { labelFilter, listFilters, severityLevel } from './alert';

/** Why an incident, or its latest change, was not diagnosed. */
const skipReason = z.enum(['already_firing', 'info', 'rule', 'hourly_cap', 'flapping', 'failed']);

const incidentDiagnosis = z.object({
  id,
  status: diagnosticStatus,
  partial: z.boolean(),
  verdict: verdict.nullable(),
  headline: z.string().nullable(),
  /** What a person said the cause really was. */
  correctedCause: z.string().nullable(),
  createdAt: time,
});

export const incident = z.object({
  id,
  /** The name of its leading alert: the most severe, then the earliest. Once it has taken in others for their cause, that cause. */
  title: z.string(),
  summary: z.string().nullable(),
  status: z.enum(['open', 'acknowledged', 'resolved', 'merged']),
  resolution: z.enum(['recovered', 'stale', 'manual']).nullable(),
  severity: z.string().nullable(),
  level: severityLevel,
  service: z.string().nullable(),
  /** Those that all its alerts share. */
  labels,
  alertNames: z.array(z.string()),
  alertCount: z.int(),
  firingCount: z.int(),
  /** How many of the firing alerts are silenced in Alertmanager, by anyone. */
  silencedCount: z.int(),
  /** A source allows silences, and this has a firing alert that may be in it. */
  silenceable: z.boolean(),
  assignee: z.object({ id, name: z.string() }).nullable(),
  /** The most alerts that a sender said it had left out of one notification. */
  truncatedAlerts: z.int(),
  startedAt: time,
  resolvedAt: time.nullable(),
  mergedIntoId: id.nullable(),
  diagnosticId: id.optional(),
  diagnosis: incidentDiagnosis.nullable(),
  /** It had a diagnosis, which was deleted or has passed its retention period. */
  diagnosisRemoved: z.boolean(),
  /** Whether its cause is over, once its alerts have ended and that has been checked. */
  recovery: recovery.nullable(),
  /** A diagnosis is about to start. */
  diagnosisDue: z.boolean(),
  skipped: skipReason.nullable(),
});

export const incidentEvent = z.object({
  id,
  kind: z.enum([
    'opened',
    'severity',
    'acknowledged',
    'unacknowledged',
    'assigned',
    'silenced',
    'unsilenced',
    'resolved',
    'reopened',
    'merged',
    'absorbed',
    'split',
    'unmerged',
    'linked',
    'separated',
    'verdict_changed',
    'diagnosed',
    'skipped',
  ]),
  /** By kind: the severity, the assignee's name, the end of a silence, the resolution, the other incident, the diagnosis, or the reason for skipping. */
  detail: z.string().nullable(),
  /** The cause for which incidents were merged or linked, or to which the verdict changed. */
  cause: z.string().nullable(),
  userName: z.string().nullable(),
  createdAt: time,
});

const relatedIncident = z.object({
  id,
  title: z.string(),
  service: z.string().nullable(),
  status: incident.shape.status,
  /** It was `merged` into this one, or is only linked: a person has `handled` one of the two, or their `owners` or `scope` differ. */
  relation: z.enum(['merged', 'handled', 'owners', 'scope']),
  cause: z.string(),
});

export const incidentRules = z.object({
  /** The first that fits an alert decides. With none, all but `info` is diagnosed by the default agent. */
  rules: z
    .array(
      z.object({
        name,
        /** All must hold. */
        match: z.array(labelFilter).max(20).default([]),
        minLevel: severityLevel.default('info'),
        action: z.enum(['diagnose', 'skip']),
        agentId: id.nullable().default(null),
      }),
    )
    .max(100),
  /** Alerts that began close together and agree on one of these labels are one incident. */
  groupBy: z.array(name).max(10),
  /** Automatic diagnoses an hour. */
  hourlyCap: z.int().min(0).max(10_000),
  staleAfterMinutes: z.int().min(15).max(43_200),
});

export const incidentOperations = operationsOf('ingestion', {
  listIncidents: {
    summary: 'List incidents, the newest first',
    route: 'GET /v1/incidents',
    permission: 'alerts:read',
    input: pageQuery.extend({
      ...listFilters.shape,
      /** `active` is open or acknowledged. Merged incidents are not listed. */
      status: z.enum(['active', 'open', 'acknowledged', 'resolved']).optional(),
    }),
    output: page(incident),
  },
  getIncident: {
    summary: 'Read an incident, with its diagnoses and its latest 200 events',
    route: 'GET /v1/incidents/{id}',
    permission: 'alerts:read',
    input: byId,
    output: incident.extend({
      diagnoses: z.array(incidentDiagnosis),
      events: z.array(incidentEvent),
      /** Incidents with the same cause. */
      related: z.array(relatedIncident),
      /** While it has no current diagnosis, the one from before a relapse or a split. */
      staleDiagnosticId: id.nullable(),
      /** The diagnosis whose verdict the current one overturned. */
      changedFromId: id.nullable(),
      /** When it will be diagnosed again, though no new alert has come. */
      lookAgainAt: time.nullable(),
    }),
  },
  acknowledgeIncident: {
    summary: 'Say that you are working on an incident',
    route: 'POST /v1/incidents/{id}/acknowledge',
    permission: 'incidents:write',
    input: byId,
    output: incident,
  },
  resolveIncident: {
    summary: 'Close an incident, whether or not its alerts still fire',
    route: 'POST /v1/incidents/{id}/resolve',
    permission: 'incidents:write',
    input: byId,
    output: incident,
  },
  reopenIncident: {
    summary: 'Take back an acknowledgement or a resolution',
    route: 'POST /v1/incidents/{id}/reopen',
    permission: 'incidents:write',
    input: byId,
    output: incident,
  },
  mergeIncidents: {
    summary: 'Move the alerts of other incidents into this one',
    route: 'POST /v1/incidents/{id}/merge',
    permission: 'incidents:write',
    input: byId.extend({ incidentIds: z.array(id).min(1).max(100) }),
    output: incident,
  },
  unmergeIncident: {
    summary: 'Undo the merge of this incident into another with the same cause',
    route: 'POST /v1/incidents/{id}/unmerge',
    permission: 'incidents:write',
    input: byId,
    output: incident,
  },
  splitIncident: {
    summary: 'Move some alerts into a new incident, which is the reply',
    route: 'POST /v1/incidents/{id}/split',
    permission: 'incidents:write',
    status: 201,
    input: byId.extend({ alertIds: z.array(id).min(1).max(10_000) }),
    output: incident,
  },
  diagnoseIncident: {
    summary: 'Diagnose an incident now, whatever the rules and the hourly cap say',
    route: 'POST /v1/incidents/{id}/diagnose',
    permission: 'diagnostics:write',
    status: 202,
    input: byId.extend({ agentId: id.optional() }),
    output: byId,
  },
  getIncidentRules: {
    summary: 'Read how alerts are grouped, and which incidents are diagnosed',
    route: 'GET /v1/incident-rules',
    permission: 'alerts:manage',
    input: nothing,
    output: incidentRules,
  },
  updateIncidentRules: {
    summary: 'Change the rules. What is not given stays',
    route: 'PATCH /v1/incident-rules',
    permission: 'alerts:manage',
    input: incidentRules.partial(),
    output: incidentRules,
  },
});

export type Incident = z.infer<typeof incident>;
export type IncidentEvent = z.infer<typeof incidentEvent>;
export type IncidentRules = z.infer<typeof incidentRules>;
export type RelatedIncident = z.infer<typeof relatedIncident>;
export type SkipReason = z.infer<typeof skipReason>;
