CREATE VIEW v_experiences AS
SELECT id, workspace_id, agent_id, content, sort_order FROM experiences WHERE enabled;

-- Groups are written in one order, so that statements which change many rows cannot deadlock on their counts.
CREATE FUNCTION count_feedback() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
  EXECUTE format(
    'INSERT INTO feedback_counts (workspace_id, status, agent_id, reason, source, count)
     SELECT workspace_id, status, agent_id, reason, source, sum(change) FROM (%s) changes
     GROUP BY 1, 2, 3, 4, 5 HAVING sum(change) <> 0 ORDER BY 1, 2, 3, 4, 5
     ON CONFLICT (workspace_id, status, agent_id, reason, source) DO UPDATE SET count = feedback_counts.count + excluded.count',
    concat_ws(' UNION ALL ',
      CASE WHEN TG_OP <> 'DELETE' THEN 'SELECT *, 1 AS change FROM new_rows' END,
      CASE WHEN TG_OP <> 'INSERT' THEN 'SELECT *, -1 AS change FROM old_rows' END));
  RETURN NULL;
END $$;

CREATE TRIGGER count_inserted AFTER INSERT ON feedback REFERENCING NEW TABLE AS new_rows
FOR EACH STATEMENT EXECUTE FUNCTION count_feedback();
CREATE TRIGGER count_updated AFTER UPDATE ON feedback REFERENCING OLD TABLE AS old_rows NEW TABLE AS new_rows
FOR EACH STATEMENT EXECUTE FUNCTION count_feedback();
CREATE TRIGGER count_deleted AFTER DELETE ON feedback REFERENCING OLD TABLE AS old_rows
FOR EACH STATEMENT EXECUTE FUNCTION count_feedback();
