CREATE VIEW v_case_reviews AS
SELECT workspace_id, diagnostic_id, corrected_at IS NOT NULL AS corrected
FROM cases
WHERE confirmed_at IS NOT NULL OR corrected_at IS NOT NULL;
-- The cases that hold a person's word, which retention leaves alone.
CREATE VIEW v_reviewed_cases AS
SELECT workspace_id, diagnostic_id FROM cases WHERE coalesce(confirmed_at, corrected_at, fixed_at, disputed_at) IS NOT NULL;
