ALTER TABLE cases ADD COLUMN corrected_entity JSONB;

-- Short enough for an index entry, at four bytes to a character.
ALTER TABLE diagnostics DROP COLUMN search_text, ADD COLUMN search_text TEXT GENERATED ALWAYS AS (left(lower(
  title || chr(10) || left(coalesce(headline, ''), 200) || chr(10) ||
  coalesce(alert ->> 'summary', alert -> 'annotations' ->> 'summary', alert -> 'annotations' ->> 'description', '')), 600)) STORED;
CREATE INDEX diagnostics_listed ON diagnostics (workspace_id, id, shared, owner_id, status, verdict, search_text)
WHERE deleted_at IS NULL;
CREATE INDEX diagnostics_workspace_id_noticed_at_idx ON diagnostics (workspace_id, noticed_at);

-- What a person says of one diagnosis holds for the others of the same outage: those of its incident, and those that ask
-- the same about the same moment, as a second run does. It never reaches more readers than the diagnosis it was written on.
CREATE VIEW v_same_outage AS
SELECT d.workspace_id, d.id AS diagnostic_id, other.id AS other_id
FROM diagnostics d
JOIN diagnostics other ON other.workspace_id = d.workspace_id
  AND (other.incident_id = d.incident_id
       OR (other.noticed_at = d.noticed_at AND other.title = d.title AND other.labels = d.labels))
WHERE d.deleted_at IS NULL AND other.deleted_at IS NULL AND d.status IN ('succeeded', 'failed', 'cancelled')
  AND (other.shared OR (NOT d.shared AND other.owner_id = d.owner_id));

-- The latest correction and the latest fix of each diagnosis's outage.
CREATE VIEW v_corrections AS
SELECT o.workspace_id, o.diagnostic_id,
       (array_agg(c.corrected_cause ORDER BY c.corrected_at DESC NULLS LAST))[1] AS cause,
       (array_agg(c.corrected_entity ORDER BY c.corrected_at DESC NULLS LAST))[1] AS entity,
       max(c.corrected_at) AS corrected_at,
       nullif((array_agg(c.fix ORDER BY c.fixed_at DESC NULLS LAST))[1], '') AS fix
FROM v_same_outage o
JOIN cases c ON c.workspace_id = o.workspace_id AND c.diagnostic_id = o.other_id
WHERE coalesce(c.confirmed_at, c.corrected_at, c.fixed_at, c.disputed_at) IS NOT NULL
GROUP BY o.workspace_id, o.diagnostic_id;
