CREATE VIEW v_diagnostics AS
SELECT id, workspace_id, owner_id, shared, incident_id, agent_id, title, query, alert, labels, service, severity,
       from_snapshot, status, partial, plan_origin, verdict, headline, analysis, report_id, report_message_id,
       last_sequence, settled, noticed_at, created_at, verdict_at, finished_at
FROM diagnostics
WHERE deleted_at IS NULL;

CREATE VIEW v_events AS
SELECT workspace_id, diagnostic_id, sequence, data FROM events;

CREATE VIEW v_messages AS
SELECT m.id, m.workspace_id, m.diagnostic_id, m.run_id, r.agent_id, m.role, m.content, m.report_id, m.created_at
FROM messages m
JOIN runs r ON r.id = m.run_id
JOIN diagnostics d ON d.id = m.diagnostic_id AND d.deleted_at IS NULL;

CREATE VIEW v_runs AS
SELECT id, workspace_id, diagnostic_id, agent_id, experience_ids FROM runs;

CREATE VIEW v_steps AS
SELECT id, workspace_id, diagnostic_id, run_id, number, round, kind, tool, connection_name, arguments, status, duration_ms
FROM steps;

CREATE VIEW v_evidence AS
SELECT id, workspace_id, diagnostic_id, step_id, number, kind, status, title, source, excerpt, query, "from", "to", link, finding
FROM evidence;

-- A call that no diagnosis has seen for this long has probably been removed.
CREATE VIEW v_call_graph AS
SELECT workspace_id, client, server FROM call_edges WHERE seen_at > now() - interval '90 days';

CREATE VIEW v_agents AS
SELECT id, workspace_id, name, is_default, model_id FROM agents WHERE deleted_at IS NULL;
