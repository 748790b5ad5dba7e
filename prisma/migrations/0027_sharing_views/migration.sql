-- What it takes to decide, as a diagnosis is read or shared, which of its parts are somebody's own.
CREATE VIEW v_similar_cases AS
SELECT d.workspace_id, d.id AS diagnostic_id, d.report_id, listed.place::int - 1 AS place,
       listed.past ->> 'diagnosticId' AS past_diagnostic_id, listed.past ->> 'fix' AS fix,
       CASE WHEN listed.past ->> 'state' = 'corrected' THEN listed.past ->> 'cause' END AS corrected_cause
FROM diagnostics d, jsonb_array_elements(d.similar_cases) WITH ORDINALITY AS listed (past, place);

-- For each occurrence, what people wrote on any occurrence of the same case.
CREATE VIEW v_case_notes AS
SELECT c.workspace_id, c.diagnostic_id, noted.diagnostic_id AS written_on, noted.corrected_cause, noted.fix
FROM cases c
JOIN cases noted USING (workspace_id, signature)
WHERE coalesce(noted.confirmed_at, noted.corrected_at, noted.fixed_at, noted.disputed_at) IS NOT NULL;

CREATE VIEW v_sources AS
SELECT workspace_id, id, 'connection' AS kind, name, owner_id FROM connections
UNION ALL
SELECT workspace_id, id, 'knowledge_base', name, owner_id FROM knowledge_bases;

CREATE VIEW v_key_scopes AS SELECT id, scopes FROM api_keys;
