-- Postgres keeps statistics for an indexed expression, unless the index is partial. Without them it assumes that nearly
-- every case was reviewed, and looks for corrections by comparing all diagnoses with each other.
CREATE INDEX cases_reviewed_at ON cases (coalesce(confirmed_at, corrected_at, fixed_at, disputed_at));
ANALYZE cases;
