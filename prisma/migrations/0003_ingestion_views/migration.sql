-- Comparing by a locale's rules would take much of the time of a storm's inserts.
ALTER TABLE alerts
  ALTER id TYPE text COLLATE "C",
  ALTER workspace_id TYPE text COLLATE "C",
  ALTER fingerprint TYPE text COLLATE "C",
  ALTER incident_id TYPE text COLLATE "C",
  ALTER state TYPE text COLLATE "C";

-- A search reads every block's words, and unpacking them would take longer than looking through them.
ALTER TABLE alert_blocks
  ALTER workspace_id TYPE text COLLATE "C",
  ALTER first_id TYPE text COLLATE "C",
  ALTER last_id TYPE text COLLATE "C",
  ALTER words SET STORAGE EXTERNAL;

-- Room on each page lets a repeat move seen_at without touching an index.
ALTER TABLE alerts SET (fillfactor = 85);

CREATE VIEW v_incidents AS
SELECT id, workspace_id, title, summary, status, resolution, severity,
       (ARRAY['info', 'warning', 'error', 'critical'])[rank + 1] AS level, labels, service, alert_count, firing_count,
       diagnostic_id, skipped, merged_into_id, started_at, resolved_at, NOT quiet AS postable
FROM incidents;
