ALTER TABLE diagnostics ADD COLUMN recovery JSON;

CREATE VIEW v_recoveries AS
SELECT workspace_id, id AS diagnostic_id, recovery FROM diagnostics WHERE recovery IS NOT NULL AND deleted_at IS NULL;

-- A check counts for an incident only until its alerts fire again.
CREATE VIEW v_incident_recoveries AS
SELECT incident.workspace_id, incident.id AS incident_id, checked.recovery
FROM incidents incident
JOIN v_recoveries checked ON checked.workspace_id = incident.workspace_id AND checked.diagnostic_id = incident.diagnostic_id
WHERE incident.resolution = 'recovered' AND incident.resolved_at = (checked.recovery ->> 'alertsEndedAt')::timestamptz;

ALTER TABLE cases ADD COLUMN recovery TEXT;
