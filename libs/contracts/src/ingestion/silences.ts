import { z } from 'zod';
import { operationsOf } from '../core/operation';
import { byId, id, time } from '../core/primitives';

/** The most alerts that one request silences. Each gets a silence of its own. */
export const MAX_SILENCED_AT_ONCE = 500;

/** As Alertmanager writes them, such as `service="cart"`, and redacted. */
const matchers = z.array(z.string());
/** One sentence for each thing that failed. */
const errors = z.array(z.string());

const plannedSilence = z.object({ alertId: id, name: z.string(), source: z.string(), matchers });

const silence = z.object({
  /** Alertmanager's id. */
  id,
  source: z.string(),
  matchers,
  endsAt: time,
  createdBy: z.string(),
  comment: z.string(),
  /** Inquest made it, and so may end it. */
  own: z.boolean(),
});

export const silenceOperations = operationsOf('ingestion', {
  previewSilences: {
    summary: "Show the silences that would cover an incident's firing alerts, and change nothing",
    route: 'GET /v1/incidents/{id}/silences/preview',
    permission: 'alerts:silence',
    input: byId,
    output: z.object({
      items: z.array(plannedSilence),
      /** How many firing alerts these leave unsilenced: no source that allows silences shows them, or they are too many. */
      leftOut: z.int(),
      errors,
    }),
  },
  silenceIncident: {
    summary: 'Silence alerts of an incident in Alertmanager, each by its exact labels',
    route: 'POST /v1/incidents/{id}/silences',
    permission: 'alerts:silence',
    status: 201,
    timeoutMs: 60_000,
    input: byId.extend({
      /** From the preview, so that an alert that has joined since is not silenced unseen. */
      alertIds: z.array(id).min(1).max(MAX_SILENCED_AT_ONCE),
      minutes: z.int().min(1).max(1440),
      comment: z.string().trim().max(500).default(''),
    }),
    output: z.object({ created: z.int(), endsAt: time, errors }),
  },
  listIncidentSilences: {
    summary: "Read the silences on an incident's alerts, live from Alertmanager",
    route: 'GET /v1/incidents/{id}/silences',
    permission: 'alerts:read',
    input: byId,
    output: z.object({ items: z.array(silence), errors }),
  },
  unsilenceIncident: {
    summary: "End the silences that Inquest made on an incident's alerts. Anyone else's stay",
    route: 'POST /v1/incidents/{id}/unsilence',
    permission: 'alerts:silence',
    timeoutMs: 60_000,
    input: byId,
    output: z.object({ ended: z.int(), errors }),
  },
});

export type PlannedSilence = z.infer<typeof plannedSilence>;
export type Silence = z.infer<typeof silence>;
