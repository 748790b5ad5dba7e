CREATE VIEW v_channels AS SELECT id, workspace_id FROM channels WHERE enabled;
