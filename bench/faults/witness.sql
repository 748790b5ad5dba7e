-- Notes, in the run's own database, which process takes and lets go of each job and each tool call.
ALTER TABLE replicas ADD COLUMN started_by text DEFAULT current_setting('application_name');

CREATE TABLE moves (
  position serial,
  work text,
  token text,
  diagnostic_id text,
  taken boolean,
  finished boolean,
  holder text DEFAULT current_setting('application_name'),
  at float8 DEFAULT extract(epoch FROM clock_timestamp()) * 1000
);
CREATE INDEX ON moves (work);

CREATE FUNCTION witness_job() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN
  INSERT INTO moves (work, taken, finished)
  VALUES (NEW.name || ' ' || NEW.id, TG_ARGV[0]::boolean, coalesce(NEW.completed_at, NEW.failed_at) IS NOT NULL);
  RETURN NULL;
END $$;
CREATE TRIGGER taken AFTER UPDATE OF attempts ON outbox FOR EACH ROW EXECUTE FUNCTION witness_job(true);
CREATE TRIGGER let_go AFTER UPDATE OF completed_at, failed_at, max_attempts ON outbox FOR EACH ROW
  EXECUTE FUNCTION witness_job(false);

CREATE FUNCTION witness_call() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN
  INSERT INTO moves (work, token, diagnostic_id, taken, finished)
  VALUES (NEW.tool || ' ' || NEW.id, NEW.tool || ' ' || (NEW.arguments ->> 'service'), NEW.diagnostic_id,
          NEW.status = 'started', NEW.status NOT IN ('started', 'needs_approval'));
  RETURN NULL;
END $$;
CREATE TRIGGER moved AFTER INSERT OR UPDATE OF status ON tool_audits FOR EACH ROW EXECUTE FUNCTION witness_call();
