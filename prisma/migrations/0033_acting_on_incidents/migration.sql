ALTER TABLE "alert_sources" ADD COLUMN "allow_silences" BOOLEAN NOT NULL DEFAULT false;
ALTER TABLE "alerts" ADD COLUMN "silenced_by" TEXT[] NOT NULL DEFAULT ARRAY[]::TEXT[];
ALTER TABLE "incidents" ADD COLUMN "assignee_id" TEXT;
ALTER TABLE "chat_events" ADD COLUMN "alert_ids" TEXT[] NOT NULL DEFAULT ARRAY[]::TEXT[];

CREATE INDEX "alerts_silenced" ON "alerts"("workspace_id", "incident_id") WHERE (cardinality(silenced_by) > 0);

CREATE TABLE "incident_notes" (
    "id" TEXT NOT NULL,
    "workspace_id" TEXT NOT NULL,
    "incident_id" TEXT NOT NULL,
    "user_id" TEXT,
    "text" TEXT NOT NULL,
    "created_at" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,

    CONSTRAINT "incident_notes_pkey" PRIMARY KEY ("id")
);
CREATE INDEX "incident_notes_incident_id_id_idx" ON "incident_notes"("incident_id", "id");

CREATE TABLE "silences" (
    "id" TEXT NOT NULL,
    "workspace_id" TEXT NOT NULL,
    "source_id" TEXT NOT NULL,
    "external_id" TEXT NOT NULL,
    "alert_id" TEXT NOT NULL,
    "matchers" TEXT[],
    "ends_at" TIMESTAMPTZ(3) NOT NULL,

    CONSTRAINT "silences_pkey" PRIMARY KEY ("id")
);
CREATE INDEX "silences_workspace_id_alert_id_idx" ON "silences"("workspace_id", "alert_id");

-- Who has an incident, and how much of it is silenced. An alert with a receiver was pushed by an Alertmanager, and may not be polled yet.
CREATE VIEW v_incident_handling AS
SELECT i.id, i.workspace_id, i.assignee_id,
       (SELECT name FROM v_users WHERE id = i.assignee_id) AS assignee_name,
       CASE WHEN i.status = 'acknowledged' THEN (
         SELECT u.name FROM incident_events e LEFT JOIN v_users u ON u.id = e.user_id
         WHERE e.incident_id = i.id AND e.kind = 'acknowledged' ORDER BY e.id DESC LIMIT 1) END AS acknowledged_by,
       (SELECT count(*)::int FROM alerts a
        WHERE a.workspace_id = i.workspace_id COLLATE "C" AND a.incident_id = i.id COLLATE "C"
          AND cardinality(a.silenced_by) > 0 AND a.state = 'firing') AS silenced_count,
       CASE WHEN i.firing_count > 0 AND EXISTS (SELECT FROM alert_sources WHERE workspace_id = i.workspace_id AND allow_silences)
            THEN EXISTS (
              SELECT FROM alerts a
              WHERE a.incident_id = i.id COLLATE "C" AND a.state = 'firing' AND cardinality(a.silenced_by) = 0
                AND (a.polled_by <> '{}' OR a.context ->> 'receiver' IS NOT NULL))
            ELSE false END AS silenceable
FROM incidents i;

-- The PagerDuty incidents that an incident's alerts came from.
CREATE VIEW v_pagerduty_incidents AS
SELECT workspace_id, incident_id, id AS alert_id, context -> 'data' ->> 'id' AS external_id
FROM alerts
WHERE awaits_end AND context ->> 'event_type' LIKE 'incident.%';

CALL audit_table('alert_sources', 'source',
  'id, name, kind, poll, allow_silences, audit_server(url) AS server, md5(url) AS hidden_url, md5(sealed_credentials) AS hidden_credentials, md5(ca) AS hidden_ca');
CALL audit_table('incidents', 'incident',
  'id, status, alert_count, audit_name(workspace_id, merged_into_id) AS merged_into, audit_name(workspace_id, assignee_id) AS assignee');
CALL audit_table('silences', 'silence', 'id, external_id AS name, audit_name(workspace_id, source_id) AS source, matchers, ends_at');
CALL audit_table('incident_notes');
