ALTER TABLE "incidents"
  ADD COLUMN "relapsed_at" TIMESTAMPTZ(3),
  ADD COLUMN "earlier" JSONB,
  ADD COLUMN "relapses" INTEGER NOT NULL DEFAULT 0,
  ADD COLUMN "retries" INTEGER NOT NULL DEFAULT 0,
  ADD COLUMN "look_again" BOOLEAN NOT NULL DEFAULT false,
  ADD COLUMN "outdated_at" TIMESTAMPTZ(3),
  ADD COLUMN "verdict" JSONB,
  ADD COLUMN "cause_key" TEXT,
  ADD COLUMN "cause_title" TEXT,
  ADD COLUMN "former_diagnostic_id" TEXT;
CREATE INDEX "incidents_cause_key_idx" ON "incidents" USING HASH ("cause_key");

ALTER TABLE "incident_events" ADD COLUMN "cause" TEXT;

CREATE TABLE "incident_links" (
    "workspace_id" TEXT NOT NULL,
    "incident_id" TEXT NOT NULL,
    "other_id" TEXT NOT NULL,
    "relation" TEXT NOT NULL,
    "cause_key" TEXT NOT NULL,
    "cause" TEXT NOT NULL,
    "alert_ids" TEXT[],

    CONSTRAINT "incident_links_pkey" PRIMARY KEY ("incident_id","other_id")
);
CREATE INDEX "incident_links_other_id_idx" ON "incident_links"("other_id");

CREATE OR REPLACE VIEW v_incidents AS
SELECT id, workspace_id, title, summary, status, resolution, severity,
       (ARRAY['info', 'warning', 'error', 'critical'])[rank + 1] AS level, labels, service, alert_count, firing_count,
       diagnostic_id, skipped, merged_into_id, started_at, resolved_at, NOT quiet AS postable, cause_title,
       CASE WHEN diagnostic_id IS NULL THEN former_diagnostic_id END AS stale_diagnostic_id,
       CASE WHEN diagnostic_id = verdict ->> 'diagnosticId' THEN former_diagnostic_id END AS changed_from_id
FROM incidents;

-- A merge is listed with the incident that holds the alerts now. A link holds while both incidents have its cause.
CREATE VIEW v_related_incidents AS
SELECT link.workspace_id, other.merged_into_id AS incident_id, link.other_id, other.title, other.service, other.status,
       link.relation, link.cause
FROM incident_links link JOIN incidents other ON other.id = link.other_id
WHERE link.relation = 'merged' AND other.merged_into_id IS NOT NULL
UNION ALL
SELECT link.workspace_id, link.incident_id, link.other_id, other.title, other.service, other.status, link.relation, link.cause
FROM incident_links link
JOIN incidents own ON own.id = link.incident_id AND own.cause_key = link.cause_key
JOIN incidents other ON other.id = link.other_id AND other.cause_key = link.cause_key AND other.status <> 'merged'
WHERE link.relation <> 'merged';
