-- What each person, and each key, may do now. A key never has more than its owner.
CREATE VIEW v_principals AS
SELECT m.workspace_id, m.user_id, NULL::text AS key_id, r.permissions, u.operator
FROM memberships m
JOIN roles r ON r.id = m.role_id
JOIN users u ON u.id = m.user_id
UNION ALL
SELECT k.workspace_id, k.user_id, k.id,
  CASE WHEN k.scopes = '{}' THEN r.permissions
       ELSE ARRAY(SELECT scope FROM unnest(k.scopes) AS scope WHERE scope = ANY (r.permissions)) END,
  u.operator AND k.scopes = '{}'
FROM api_keys k
JOIN memberships m USING (workspace_id, user_id)
JOIN roles r ON r.id = m.role_id
JOIN users u ON u.id = m.user_id
WHERE k.expires_at IS NULL OR k.expires_at > now();

CREATE VIEW v_workspaces AS SELECT id, name, language, settings FROM workspaces;

CREATE VIEW v_users AS SELECT id, name, coalesce(email, '') AS email FROM users;

CREATE VIEW v_allowed_ranges AS SELECT cidr FROM allowed_ranges;

CREATE VIEW v_chat_identities AS SELECT workspace_id, app, chat_user_id, user_id FROM chat_identities;
