CREATE TABLE "system_surveys" (
    "workspace_id" TEXT NOT NULL,
    "connections" TEXT,
    "running" BOOLEAN NOT NULL,
    "refreshed_at" TIMESTAMPTZ(3),
    "error" TEXT,
    "details" JSON,
    "blind_spots" JSON,

    CONSTRAINT "system_surveys_pkey" PRIMARY KEY ("workspace_id")
);

CREATE TABLE "system_checks" (
    "id" TEXT NOT NULL,
    "workspace_id" TEXT NOT NULL,
    "name" TEXT NOT NULL,
    "yaml" TEXT NOT NULL,
    "spec" JSON NOT NULL,
    "updated_at" TIMESTAMPTZ(3) NOT NULL,

    CONSTRAINT "system_checks_pkey" PRIMARY KEY ("id")
);

CREATE UNIQUE INDEX "system_checks_workspace_id_name_key" ON "system_checks"("workspace_id", "name");

CALL audit_table('system_checks', 'check', 'id, name, yaml');
CALL audit_table('system_surveys');

-- It changes whenever one of the workspace's own connections is added, edited, turned off or deleted.
CREATE VIEW v_connection_digests AS
SELECT workspace_id, md5(string_agg(id || ' ' || revision, ' ' ORDER BY id)) AS digest
FROM connections WHERE enabled AND owner_id IS NULL GROUP BY workspace_id;
