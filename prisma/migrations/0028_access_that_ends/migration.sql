-- What a key made ends with it. Revoking finds the keys itself, since it spares those that only send alerts.
ALTER TABLE "api_keys" ADD COLUMN "parent_id" TEXT;
ALTER TABLE "sessions" ADD COLUMN "key_id" TEXT;
ALTER TABLE "one_time_links" ADD COLUMN "key_id" TEXT;
ALTER TABLE "invitations" ADD COLUMN "key_id" TEXT;

CREATE INDEX "api_keys_parent_id_idx" ON "api_keys"("parent_id");

ALTER TABLE "api_keys" ADD CONSTRAINT "api_keys_parent_id_fkey" FOREIGN KEY ("parent_id") REFERENCES "api_keys"("id") ON DELETE SET NULL ON UPDATE CASCADE;
ALTER TABLE "sessions" ADD CONSTRAINT "sessions_key_id_fkey" FOREIGN KEY ("key_id") REFERENCES "api_keys"("id") ON DELETE CASCADE ON UPDATE CASCADE;
ALTER TABLE "one_time_links" ADD CONSTRAINT "one_time_links_key_id_fkey" FOREIGN KEY ("key_id") REFERENCES "api_keys"("id") ON DELETE CASCADE ON UPDATE CASCADE;
ALTER TABLE "invitations" ADD CONSTRAINT "invitations_key_id_fkey" FOREIGN KEY ("key_id") REFERENCES "api_keys"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- Access that rests on the identity provider pauses unless a sign-in renews it.
ALTER TABLE "memberships" ADD COLUMN "pauses_at" TIMESTAMPTZ(3);

UPDATE memberships m SET pauses_at = now() + interval '30 days'
FROM users u
WHERE u.id = m.user_id AND u.oidc_identity IS NOT NULL AND (m.from_oidc OR u.password_hash IS NULL);

CREATE OR REPLACE VIEW v_principals AS
SELECT m.workspace_id, m.user_id, NULL::text AS key_id, r.permissions, u.operator
FROM memberships m
JOIN roles r ON r.id = m.role_id
JOIN users u ON u.id = m.user_id
WHERE m.pauses_at IS NULL OR m.pauses_at > now()
UNION ALL
SELECT k.workspace_id, k.user_id, k.id,
  CASE WHEN k.scopes = '{}' THEN r.permissions
       ELSE ARRAY(SELECT scope FROM unnest(k.scopes) AS scope WHERE scope = ANY (r.permissions)) END,
  u.operator AND k.scopes = '{}'
FROM api_keys k
JOIN memberships m USING (workspace_id, user_id)
JOIN roles r ON r.id = m.role_id
JOIN users u ON u.id = m.user_id
WHERE (k.expires_at IS NULL OR k.expires_at > now())
  AND (m.pauses_at IS NULL OR m.pauses_at > now() OR k.scopes = '{alerts:ingest}');
