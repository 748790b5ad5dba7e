-- CreateTable
CREATE TABLE "diagnostics" (
    "id" TEXT NOT NULL,
    "workspace_id" TEXT NOT NULL,
    "owner_id" TEXT,
    "shared" BOOLEAN NOT NULL,
    "incident_id" TEXT,
    "agent_id" TEXT,
    "idempotency_key" TEXT,
    "request_digest" TEXT,
    "title" TEXT NOT NULL,
    "query" TEXT,
    "alert" JSONB,
    "related_alerts" JSONB NOT NULL,
    "labels" JSONB NOT NULL,
    "service" TEXT,
    "severity" TEXT,
    "from" TIMESTAMPTZ(3),
    "to" TIMESTAMPTZ(3),
    "noticed_at" TIMESTAMPTZ(3) NOT NULL,
    "from_snapshot" BOOLEAN NOT NULL DEFAULT false,
    "use_model" BOOLEAN NOT NULL DEFAULT true,
    "status" TEXT NOT NULL DEFAULT 'queued',
    "partial" BOOLEAN NOT NULL DEFAULT false,
    "plan_origin" TEXT,
    "verdict" TEXT,
    "headline" TEXT,
    "analysis" JSON,
    "analysed_step_ids" TEXT[] DEFAULT ARRAY[]::TEXT[],
    "similar_cases" JSONB NOT NULL DEFAULT '[]',
    "hypotheses" JSONB NOT NULL DEFAULT '[]',
    "report_id" TEXT,
    "report_message_id" TEXT,
    "error" TEXT,
    "current_run_id" TEXT NOT NULL,
    "epoch" INTEGER NOT NULL DEFAULT 0,
    "last_sequence" INTEGER NOT NULL DEFAULT 0,
    "settled" BOOLEAN NOT NULL DEFAULT false,
    "created_at" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,
    "verdict_at" TIMESTAMPTZ(3),
    "finished_at" TIMESTAMPTZ(3),
    "deleted_at" TIMESTAMPTZ(3),

    CONSTRAINT "diagnostics_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "runs" (
    "id" TEXT NOT NULL,
    "workspace_id" TEXT NOT NULL,
    "diagnostic_id" TEXT NOT NULL,
    "kind" TEXT NOT NULL,
    "user_id" TEXT,
    "key_id" TEXT,
    "agent_id" TEXT NOT NULL,
    "priority" TEXT NOT NULL,
    "status" TEXT NOT NULL DEFAULT 'queued',
    "admitted" BOOLEAN NOT NULL DEFAULT false,
    "admissions" INTEGER NOT NULL DEFAULT 0,
    "experience_ids" TEXT[] DEFAULT ARRAY[]::TEXT[],
    "error" TEXT,
    "trace_parent" TEXT,
    "started_at" TIMESTAMPTZ(3),
    "created_at" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,
    "finished_at" TIMESTAMPTZ(3),

    CONSTRAINT "runs_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "steps" (
    "id" TEXT NOT NULL,
    "workspace_id" TEXT NOT NULL,
    "diagnostic_id" TEXT NOT NULL,
    "run_id" TEXT NOT NULL,
    "key" TEXT NOT NULL,
    "number" INTEGER NOT NULL,
    "evidence_number" INTEGER NOT NULL,
    "round" INTEGER NOT NULL,
    "kind" TEXT NOT NULL,
    "origin" TEXT NOT NULL,
    "tool" TEXT NOT NULL,
    "connection_id" TEXT,
    "connection_name" TEXT,
    "arguments" JSONB NOT NULL,
    "status" TEXT NOT NULL,
    "error" TEXT,
    "audit_id" TEXT,
    "approval_id" TEXT,
    "result" JSON,
    "usage" JSONB,
    "started_at" TIMESTAMPTZ(3) NOT NULL,
    "duration_ms" DOUBLE PRECISION,

    CONSTRAINT "steps_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "evidence" (
    "id" TEXT NOT NULL,
    "workspace_id" TEXT NOT NULL,
    "diagnostic_id" TEXT NOT NULL,
    "run_id" TEXT NOT NULL,
    "step_id" TEXT,
    "number" INTEGER NOT NULL,
    "kind" TEXT NOT NULL,
    "status" TEXT NOT NULL,
    "title" TEXT NOT NULL,
    "source" TEXT,
    "excerpt" TEXT NOT NULL,
    "query" TEXT,
    "from" TIMESTAMPTZ(3),
    "to" TIMESTAMPTZ(3),
    "link" TEXT,
    "finding" JSON,
    "created_at" TIMESTAMPTZ(3) NOT NULL,

    CONSTRAINT "evidence_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "checkpoints" (
    "id" TEXT NOT NULL,
    "workspace_id" TEXT NOT NULL,
    "diagnostic_id" TEXT NOT NULL,
    "run_id" TEXT NOT NULL,
    "step_id" TEXT,
    "phase" TEXT NOT NULL,
    "round" INTEGER NOT NULL,
    "created_at" TIMESTAMPTZ(3) NOT NULL,

    CONSTRAINT "checkpoints_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "events" (
    "workspace_id" TEXT NOT NULL,
    "diagnostic_id" TEXT NOT NULL,
    "sequence" INTEGER NOT NULL,
    "data" JSON NOT NULL,

    CONSTRAINT "events_pkey" PRIMARY KEY ("diagnostic_id","sequence")
);

-- CreateTable
CREATE TABLE "messages" (
    "id" TEXT NOT NULL,
    "workspace_id" TEXT NOT NULL,
    "diagnostic_id" TEXT NOT NULL,
    "run_id" TEXT NOT NULL,
    "role" TEXT NOT NULL,
    "content" TEXT NOT NULL,
    "report_id" TEXT,
    "user_id" TEXT,
    "created_at" TIMESTAMPTZ(3) NOT NULL,

    CONSTRAINT "messages_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "snapshots" (
    "diagnostic_id" TEXT NOT NULL,
    "workspace_id" TEXT NOT NULL,
    "description" TEXT NOT NULL,
    "telemetry" BYTEA NOT NULL,

    CONSTRAINT "snapshots_pkey" PRIMARY KEY ("diagnostic_id")
);

-- CreateTable
CREATE TABLE "call_edges" (
    "workspace_id" TEXT NOT NULL,
    "client" TEXT NOT NULL,
    "server" TEXT NOT NULL,
    "seen_at" TIMESTAMPTZ(3) NOT NULL,

    CONSTRAINT "call_edges_pkey" PRIMARY KEY ("workspace_id","client","server")
);

-- CreateTable
CREATE TABLE "agents" (
    "id" TEXT NOT NULL,
    "workspace_id" TEXT NOT NULL,
    "name" TEXT NOT NULL,
    "is_default" BOOLEAN NOT NULL DEFAULT false,
    "instructions" TEXT NOT NULL DEFAULT '',
    "model_id" TEXT,
    "max_tool_calls" INTEGER NOT NULL DEFAULT 12,
    "max_seconds" INTEGER NOT NULL DEFAULT 180,
    "max_tokens" INTEGER NOT NULL DEFAULT 100000,
    "connection_ids" JSONB,
    "knowledge_base_ids" JSONB,
    "created_at" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,
    "deleted_at" TIMESTAMPTZ(3),

    CONSTRAINT "agents_pkey" PRIMARY KEY ("id")
);

-- CreateIndex
CREATE INDEX "diagnostics_workspace_id_id_idx" ON "diagnostics"("workspace_id", "id");

-- CreateIndex
CREATE INDEX "diagnostics_incident_id_idx" ON "diagnostics"("incident_id");

-- CreateIndex
CREATE INDEX "diagnostics_labels_idx" ON "diagnostics" USING GIN ("labels" jsonb_path_ops);

-- CreateIndex
CREATE UNIQUE INDEX "diagnostics_workspace_id_idempotency_key_key" ON "diagnostics"("workspace_id", "idempotency_key");

-- CreateIndex
CREATE INDEX "runs_diagnostic_id_idx" ON "runs"("diagnostic_id");

-- CreateIndex
CREATE INDEX "runs_experience_ids_idx" ON "runs" USING GIN ("experience_ids");

-- CreateIndex
CREATE INDEX "runs_unfinished" ON "runs"("workspace_id", "id") WHERE (finished_at IS NULL);

-- CreateIndex
CREATE UNIQUE INDEX "steps_diagnostic_id_number_key" ON "steps"("diagnostic_id", "number");

-- CreateIndex
CREATE UNIQUE INDEX "evidence_diagnostic_id_number_key" ON "evidence"("diagnostic_id", "number");

-- CreateIndex
CREATE INDEX "checkpoints_diagnostic_id_idx" ON "checkpoints"("diagnostic_id");

-- CreateIndex
CREATE INDEX "messages_diagnostic_id_idx" ON "messages"("diagnostic_id");

-- CreateIndex
CREATE INDEX "agents_workspace_id_id_idx" ON "agents"("workspace_id", "id");

-- CreateIndex
CREATE UNIQUE INDEX "agents_one_default" ON "agents"("workspace_id") WHERE (is_default);
