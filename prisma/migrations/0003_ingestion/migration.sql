-- CreateTable
CREATE TABLE "alert_sources" (
    "id" TEXT NOT NULL,
    "workspace_id" TEXT NOT NULL,
    "name" TEXT NOT NULL,
    "kind" TEXT NOT NULL,
    "url" TEXT NOT NULL,
    "sealed_credentials" TEXT,
    "ca" TEXT,
    "privileged" BOOLEAN NOT NULL,
    "poll" BOOLEAN NOT NULL,
    "polled_at" TIMESTAMPTZ(3),
    "error" TEXT,

    CONSTRAINT "alert_sources_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "alert_senders" (
    "id" TEXT NOT NULL,
    "workspace_id" TEXT NOT NULL,
    "name" TEXT NOT NULL,
    "format" TEXT NOT NULL,
    "sealed_secret" TEXT,
    "topic_arns" TEXT[],
    "mapping" JSONB,

    CONSTRAINT "alert_senders_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "alerts" (
    "id" TEXT NOT NULL,
    "workspace_id" TEXT NOT NULL,
    "fingerprint" TEXT NOT NULL,
    "episode_at" TIMESTAMPTZ(3) NOT NULL,
    "state" TEXT NOT NULL,
    "reason" TEXT,
    "name" TEXT NOT NULL,
    "severity" TEXT,
    "rank" SMALLINT NOT NULL,
    "service" TEXT,
    "source" TEXT NOT NULL,
    "starts_at" TIMESTAMPTZ(3),
    "ends_at" TIMESTAMPTZ(3),
    "seen_at" TIMESTAMPTZ(3) NOT NULL,
    "refired_at" TIMESTAMPTZ(3),
    "polled_by" TEXT[],
    "partial" BOOLEAN NOT NULL,
    "incident_id" TEXT,
    "labels" JSONB NOT NULL,
    "annotations" JSON NOT NULL,
    "context" JSON NOT NULL,

    CONSTRAINT "alerts_pkey" PRIMARY KEY ("workspace_id","id")
);

-- CreateTable
CREATE TABLE "alert_blocks" (
    "workspace_id" TEXT NOT NULL,
    "first_id" TEXT NOT NULL,
    "last_id" TEXT NOT NULL,
    "words" TEXT,

    CONSTRAINT "alert_blocks_pkey" PRIMARY KEY ("workspace_id","last_id")
);

-- CreateTable
CREATE TABLE "incidents" (
    "id" TEXT NOT NULL,
    "workspace_id" TEXT NOT NULL,
    "title" TEXT NOT NULL,
    "summary" TEXT,
    "status" TEXT NOT NULL,
    "resolution" TEXT,
    "severity" TEXT,
    "rank" SMALLINT NOT NULL,
    "service" TEXT,
    "labels" JSONB NOT NULL,
    "scope" JSONB NOT NULL,
    "alert_names" TEXT[],
    "alert_count" INTEGER NOT NULL,
    "firing_count" INTEGER NOT NULL,
    "truncated_alerts" INTEGER NOT NULL,
    "key_count" INTEGER NOT NULL,
    "started_at" TIMESTAMPTZ(3) NOT NULL,
    "last_started_at" TIMESTAMPTZ(3) NOT NULL,
    "last_ended_at" TIMESTAMPTZ(3),
    "resolved_at" TIMESTAMPTZ(3),
    "merged_into_id" TEXT,
    "handled" BOOLEAN NOT NULL,
    "quiet" BOOLEAN NOT NULL,
    "diagnostic_id" TEXT,
    "diagnosis_due_at" TIMESTAMPTZ(3),
    "diagnosed_at" TIMESTAMPTZ(3),
    "diagnosis_count" INTEGER NOT NULL,
    "diagnosed_names" TEXT[],
    "diagnosed_rank" SMALLINT NOT NULL,
    "skipped" TEXT,

    CONSTRAINT "incidents_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "incident_keys" (
    "workspace_id" TEXT NOT NULL,
    "key" TEXT NOT NULL,
    "namespace" TEXT NOT NULL,
    "incident_id" TEXT NOT NULL,
    "created_at" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,

    CONSTRAINT "incident_keys_pkey" PRIMARY KEY ("key","incident_id","namespace")
);

-- CreateTable
CREATE TABLE "incident_events" (
    "id" TEXT NOT NULL,
    "workspace_id" TEXT NOT NULL,
    "incident_id" TEXT NOT NULL,
    "kind" TEXT NOT NULL,
    "detail" TEXT,
    "user_id" TEXT,
    "created_at" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,

    CONSTRAINT "incident_events_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "diagnosis_requests" (
    "id" TEXT NOT NULL,
    "workspace_id" TEXT NOT NULL,
    "incident_id" TEXT NOT NULL,
    "automatic" BOOLEAN NOT NULL,
    "input" JSON,
    "created_at" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,

    CONSTRAINT "diagnosis_requests_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "intake_settings" (
    "workspace_id" TEXT NOT NULL,
    "rules" JSONB NOT NULL DEFAULT '{}',
    "polled_shapes" JSONB NOT NULL DEFAULT '{}',

    CONSTRAINT "intake_settings_pkey" PRIMARY KEY ("workspace_id")
);

-- CreateTable
CREATE TABLE "intake_notices" (
    "id" TEXT NOT NULL,
    "workspace_id" TEXT NOT NULL,
    "kind" TEXT NOT NULL,
    "source" TEXT NOT NULL,
    "reason" TEXT NOT NULL,
    "excerpt" TEXT NOT NULL,
    "sealed_link" TEXT,
    "count" INTEGER NOT NULL DEFAULT 1,
    "last_at" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,

    CONSTRAINT "intake_notices_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "changes" (
    "id" TEXT NOT NULL,
    "workspace_id" TEXT NOT NULL,
    "time" TIMESTAMPTZ(3) NOT NULL,
    "service" TEXT NOT NULL,
    "kind" TEXT NOT NULL,
    "description" TEXT NOT NULL,

    CONSTRAINT "changes_pkey" PRIMARY KEY ("id")
);

-- CreateIndex
CREATE UNIQUE INDEX "alert_sources_workspace_id_name_key" ON "alert_sources"("workspace_id", "name");

-- CreateIndex
CREATE UNIQUE INDEX "alert_senders_workspace_id_name_key" ON "alert_senders"("workspace_id", "name");

-- CreateIndex
CREATE INDEX "alerts_fingerprint_episode_at_idx" ON "alerts"("fingerprint", "episode_at");

-- CreateIndex
CREATE INDEX "alerts_incident_id_id_idx" ON "alerts"("incident_id", "id");

-- CreateIndex
CREATE INDEX "alerts_unresolved" ON "alerts"("workspace_id", "state", "id") WHERE (state <> 'resolved'::text);

-- CreateIndex
CREATE INDEX "alerts_labels_idx" ON "alerts" USING GIN ("labels" jsonb_path_ops);

-- CreateIndex
CREATE INDEX "incidents_workspace_id_id_idx" ON "incidents"("workspace_id", "id");

-- CreateIndex
CREATE INDEX "incidents_workspace_id_status_id_idx" ON "incidents"("workspace_id", "status", "id");

-- CreateIndex
CREATE INDEX "incidents_workspace_id_diagnosis_due_at_idx" ON "incidents"("workspace_id", "diagnosis_due_at") WHERE (diagnosis_due_at IS NOT NULL);

-- CreateIndex
CREATE INDEX "incidents_labels_idx" ON "incidents" USING GIN ("labels" jsonb_path_ops);

-- CreateIndex
CREATE INDEX "incident_keys_incident_id_idx" ON "incident_keys"("incident_id");

-- CreateIndex
CREATE INDEX "incident_events_incident_id_id_idx" ON "incident_events"("incident_id", "id");

-- CreateIndex
CREATE INDEX "diagnosis_requests_workspace_id_created_at_idx" ON "diagnosis_requests"("workspace_id", "created_at");

-- CreateIndex
CREATE UNIQUE INDEX "intake_notices_workspace_id_source_reason_key" ON "intake_notices"("workspace_id", "source", "reason");

-- CreateIndex
CREATE INDEX "changes_workspace_id_time_id_idx" ON "changes"("workspace_id", "time", "id");
