ALTER TABLE "alerts" ADD COLUMN "annotations_digest" TEXT, ADD COLUMN "awaits_end" BOOLEAN NOT NULL DEFAULT false;

UPDATE alerts SET awaits_end = true
WHERE state = 'firing' AND polled_by = '{}'
  AND coalesce((SELECT format FROM alert_senders WHERE workspace_id = alerts.workspace_id AND name = alerts.source), source)
    IN ('cloudwatch', 'datadog', 'pagerduty');

ALTER TABLE "outbox" ADD COLUMN "retried_after" TEXT;

CREATE TABLE "revoked_keys" (
    "hash" TEXT NOT NULL,
    "workspace_id" TEXT NOT NULL,
    "name" TEXT NOT NULL,
    "prefix" TEXT NOT NULL,

    CONSTRAINT "revoked_keys_pkey" PRIMARY KEY ("hash")
);

-- A key also goes when its owner does, so no one statement could do this.
CREATE FUNCTION remember_revoked_key() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
  INSERT INTO revoked_keys VALUES (OLD.hash, OLD.workspace_id, OLD.name, OLD.prefix) ON CONFLICT DO NOTHING;
  RETURN NULL;
END $$;

CREATE TRIGGER remember_revoked_key AFTER DELETE ON api_keys FOR EACH ROW EXECUTE FUNCTION remember_revoked_key();

-- The connections that were away or overloaded when a diagnosis called them.
CREATE VIEW v_outages AS
SELECT diagnostic_id, connection_id FROM tool_audits
WHERE status = 'failed' AND connection_id IS NOT NULL AND outcome ->> 'retryable' = 'true';
