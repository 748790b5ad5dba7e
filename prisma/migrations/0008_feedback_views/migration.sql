CREATE VIEW v_experiences AS
SELECT id, workspace_id, agent_id, content, sort_order FROM experiences WHERE enabled;
