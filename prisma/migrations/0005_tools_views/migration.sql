CREATE VIEW v_tool_results AS
SELECT id, workspace_id, diagnostic_id, telemetry FROM tool_results;

CREATE VIEW v_tool_audits AS
SELECT id, workspace_id, diagnostic_id, step_id, connection_id, connection_name, tool, arguments, status, error,
       user_id, approved_by_name, started_at, duration_ms
FROM tool_audits;

-- It is compressed already.
ALTER TABLE tool_results ALTER COLUMN telemetry SET STORAGE EXTERNAL;
