CREATE VIEW v_disputes AS
SELECT id, workspace_id, diagnostic_id, message_id, status = 'CONVERTED' AS upheld, created_at
FROM feedback WHERE reason = 'WRONG_RESULT' AND status <> 'DISMISSED' AND NOT withdrawn;

UPDATE cases SET disputed_at = NULL WHERE disputed_at IS NOT NULL AND NOT EXISTS (
  SELECT FROM v_disputes vote JOIN diagnostics ON report_message_id = vote.message_id
  WHERE vote.diagnostic_id = cases.diagnostic_id AND diagnostics.id = cases.diagnostic_id);

UPDATE outbox SET name = 'syncCase' WHERE name = 'disputeCase';
