-- While an audited operation runs, its connections carry it as JSON in the setting inquest.audit. The triggers below
-- then write its entry, and each row that it changes, in the transaction that makes the change.
ALTER TABLE "audit_log" ADD COLUMN "target_name" TEXT, ADD COLUMN "changes" JSONB NOT NULL DEFAULT '[]';

UPDATE audit_log a SET target_name = coalesce(u.email, u.name)
FROM users u
WHERE u.id = a.target_id AND a.outcome = 'ok' AND a.operation IN ('updateMember', 'removeMember', 'applyOidcRole');

-- What people call the thing with this id. Private diagnoses and personal knowledge have no name here, since admins may not see them.
CREATE FUNCTION audit_name(workspace text, target text) RETURNS text LANGUAGE plpgsql AS $$
BEGIN
  RETURN (SELECT left(name, 300) FROM (
    SELECT workspace_id, id, title AS name FROM diagnostics WHERE shared
    UNION ALL SELECT workspace_id, id, title FROM incidents
    UNION ALL SELECT m.workspace_id, m.user_id, coalesce(u.email, u.name) FROM memberships m JOIN users u ON u.id = m.user_id
    UNION ALL SELECT workspace_id, id, name FROM api_keys
    UNION ALL SELECT workspace_id, id, name FROM roles
    UNION ALL SELECT workspace_id, id, email FROM invitations
    UNION ALL SELECT workspace_id, id, name FROM alert_sources
    UNION ALL SELECT workspace_id, id, name FROM alert_senders
    UNION ALL SELECT workspace_id, id, source FROM intake_notices
    UNION ALL SELECT workspace_id, id, name FROM agents
    UNION ALL SELECT workspace_id, id, name FROM models
    UNION ALL SELECT workspace_id, id, name FROM connections
    UNION ALL SELECT workspace_id, id, connection_name || ': ' || tool FROM approvals
    UNION ALL SELECT workspace_id, id, name FROM knowledge_bases WHERE owner_id IS NULL
    UNION ALL SELECT d.workspace_id, d.id, d.name FROM documents d JOIN knowledge_bases b ON b.id = d.base_id AND b.owner_id IS NULL
    UNION ALL SELECT workspace_id, id, name FROM channels
    UNION ALL SELECT workspace_id, id, title FROM deliveries
    UNION ALL SELECT m.workspace_id, m.id, d.title FROM messages m JOIN diagnostics d ON d.id = m.diagnostic_id AND d.shared
    UNION ALL SELECT e.workspace_id, e.id, a.name FROM experiences e JOIN agents a ON a.id = e.agent_id
    UNION ALL SELECT workspace_id, id, name FROM outbox
  ) AS named WHERE workspace_id = workspace AND id = target LIMIT 1);
END $$;

-- Writes an action's entry unless it is there. An action that has ended also carries its outcome, and the id of what it made.
CREATE FUNCTION audit_entry(action jsonb) RETURNS void LANGUAGE plpgsql AS $$
DECLARE
  target text := left(action ->> 'targetId', 128);
BEGIN
  IF NOT action ? 'outcome' AND EXISTS (SELECT FROM audit_log WHERE id = action ->> 'id') THEN
    RETURN;
  END IF;
  INSERT INTO audit_log AS entry (id, workspace_id, user_id, user_name, key_name, operation, target_id, target_name, outcome, details, address)
  SELECT action ->> 'id', action ->> 'workspaceId', id, coalesce(email, name),
         coalesce((SELECT name FROM api_keys WHERE id = action ->> 'keyId'), action ->> 'keyId'),
         action ->> 'operation', target, CASE WHEN target IS NOT NULL THEN audit_name(action ->> 'workspaceId', target) END,
         coalesce(action ->> 'outcome', 'ok'), coalesce(action -> 'details', '{}'), left(action ->> 'address', 64)
  FROM users WHERE id = action ->> 'userId'
  ON CONFLICT (id) DO UPDATE
  SET outcome = excluded.outcome, target_id = excluded.target_id, target_name = coalesce(entry.target_name, excluded.target_name)
  WHERE action ? 'outcome';
END $$;

-- Its arguments are what a row is called, and the select list of what is kept of it. With an empty list, it only writes the entry.
CREATE FUNCTION audit_change() RETURNS trigger LANGUAGE plpgsql AS $$
DECLARE
  action jsonb := current_setting('inquest.audit');
  pick text := format('SELECT to_jsonb(kept) FROM (SELECT %s FROM (SELECT ($1).*) AS r) AS kept', TG_ARGV[1]);
  old_values jsonb;
  new_values jsonb;
  row_id text;
BEGIN
  PERFORM audit_entry(action);
  IF TG_ARGV[1] = '' THEN
    RETURN OLD;
  END IF;
  IF TG_OP <> 'INSERT' THEN
    EXECUTE pick INTO old_values USING OLD;
  END IF;
  IF TG_OP <> 'DELETE' THEN
    EXECUTE pick INTO new_values USING NEW;
  END IF;
  IF old_values = new_values THEN
    RETURN OLD;
  END IF;
  row_id := coalesce(new_values, old_values) ->> 'id';
  UPDATE audit_log SET changes = changes || jsonb_build_object(
    'kind', TG_ARGV[0], 'id', row_id, 'name', audit_name(workspace_id, row_id),
    'before', (old_values - 'id') || coalesce(action -> 'sealed' -> row_id -> 'before', '{}'),
    'after', (new_values - 'id') || coalesce(action -> 'sealed' -> row_id -> 'after', '{}'))
  WHERE id = action ->> 'id' AND jsonb_array_length(changes) < 200;
  RETURN OLD;
END $$;

-- A deleted row is looked at before it goes, while it still has its name. Rows that go with it by a cascade are not listed.
CREATE PROCEDURE audit_table(name text, kind text DEFAULT '', kept text DEFAULT '') LANGUAGE plpgsql AS $$
DECLARE
  rest text := format($sql$ON %I FOR EACH ROW WHEN (current_setting('inquest.audit', true) <> '' AND pg_trigger_depth() = 0)
                           EXECUTE FUNCTION audit_change(%L, %L)$sql$, name, kind, kept);
BEGIN
  EXECUTE 'CREATE OR REPLACE TRIGGER audit_write AFTER INSERT OR UPDATE ' || rest;
  EXECUTE 'CREATE OR REPLACE TRIGGER audit_delete BEFORE DELETE ' || rest;
END $$;

-- A path, a query or a user name in an address can be a secret.
CREATE FUNCTION audit_server(url text) RETURNS text LANGUAGE sql IMMUTABLE
RETURN regexp_replace(url, '^([^:/]+://)(?:[^/?#]*@)?([^/?#]*).*$', '\1\2');

-- Of a value whose name starts with hidden_, the log shows only that it changed.
CALL audit_table('workspaces', 'workspace', 'id, name, language, settings');
CALL audit_table('users', 'account', 'id, name, email, md5(password_hash) AS hidden_password');
CALL audit_table('memberships', 'member', 'user_id AS id, (SELECT name FROM roles WHERE id = r.role_id) AS role');
CALL audit_table('roles', 'role', 'id, name, permissions');
CALL audit_table('invitations', 'invitation', 'id, email, (SELECT name FROM roles WHERE id = r.role_id) AS role');
CALL audit_table('api_keys', 'key',
  $$id, name, expires_at, (SELECT coalesce(email, name) FROM users WHERE id = r.user_id) AS owner,
    CASE WHEN scopes = '{}' THEN '{all}' ELSE scopes END AS scopes$$);
CALL audit_table('allowed_ranges', 'range', 'id, cidr AS name, note');
CALL audit_table('chat_identities', 'chat_account', 'id, chat_user_id AS name, platform');
CALL audit_table('alert_sources', 'source',
  'id, name, kind, poll, audit_server(url) AS server, md5(url) AS hidden_url, md5(sealed_credentials) AS hidden_credentials, md5(ca) AS hidden_ca');
CALL audit_table('alert_senders', 'sender', 'id, name, format, topic_arns, mapping, md5(sealed_secret) AS hidden_secret');
CALL audit_table('intake_settings', 'rules', 'workspace_id AS id, rules');
CALL audit_table('incidents', 'incident', 'id, status, alert_count, audit_name(workspace_id, merged_into_id) AS merged_into');
CALL audit_table('diagnostics', 'diagnosis', 'id, shared, deleted_at IS NOT NULL AS deleted');
CALL audit_table('agents', 'agent',
  'id, name, is_default, instructions, audit_name(workspace_id, model_id) AS model, max_tool_calls, max_seconds, max_tokens,
   connection_ids, knowledge_base_ids, deleted_at IS NOT NULL AS deleted');
CALL audit_table('models', 'model',
  'id, name, kind, model, is_default, context_tokens, max_output_tokens, input_price, output_price, tool_calling, timeout_seconds,
   audit_server(base_url) AS server, md5(base_url) AS hidden_base_url, md5(sealed_credentials) AS hidden_credentials,
   md5(ca) AS hidden_ca, md5(nullif(extra_body::text, ''{}'')) AS hidden_extra_body');
CALL audit_table('budgets', 'budget', 'workspace_id AS id, cost, tokens');
CALL audit_table('connections', 'connection', 'id, name, kind, enabled, owner_id IS NOT NULL AS personal, settings, serves, limits');
CALL audit_table('approvals', 'approval', 'id, status');
CALL audit_table('knowledge_bases', 'knowledge_base',
  'id, owner_id IS NOT NULL AS personal, CASE WHEN owner_id IS NULL THEN name END AS name, CASE WHEN owner_id IS NULL THEN description END AS description');
CALL audit_table('documents', 'document',
  'id, type, CASE WHEN audit_name(workspace_id, base_id) IS NOT NULL THEN name END AS name, audit_name(workspace_id, base_id) AS knowledge_base,
   size, sha256 AS hidden_content');
CALL audit_table('cases', 'case',
  $$diagnostic_id AS id, confirmed_at IS NOT NULL AS confirmed,
    CASE WHEN audience = '' THEN corrected_cause END AS corrected_cause, CASE WHEN audience = '' THEN fix END AS fix$$);
CALL audit_table('channels', 'channel', 'id, name, kind, enabled, min_level, match, md5(sealed_settings) AS hidden_settings');
CALL audit_table('feedback', 'feedback', 'id, reason, status, withdrawn');
CALL audit_table('experiences', 'experience', 'id, content, enabled, sort_order');
CALL audit_table('sessions');
CALL audit_table('one_time_links');
CALL audit_table('intake_notices');
CALL audit_table('diagnosis_requests');
CALL audit_table('runs');
CALL audit_table('deliveries');
CALL audit_table('outbox');
