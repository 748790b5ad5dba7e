CREATE VIEW v_reports AS
SELECT id, workspace_id, diagnostic_id, run_id, language, headline, sections, markdown, created_at FROM reports;
