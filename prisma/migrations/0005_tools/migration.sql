-- CreateTable
CREATE TABLE "connections" (
    "id" TEXT NOT NULL,
    "workspace_id" TEXT NOT NULL,
    "owner_id" TEXT,
    "name" TEXT NOT NULL,
    "kind" TEXT NOT NULL,
    "sealed_access" TEXT NOT NULL,
    "ui_url" TEXT,
    "settings" JSONB NOT NULL,
    "serves" JSONB NOT NULL,
    "limits" JSONB NOT NULL,
    "enabled" BOOLEAN NOT NULL,
    "revision" INTEGER NOT NULL DEFAULT 0,
    "health_error" TEXT,
    "health_since" TIMESTAMPTZ(3),
    "created_at" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,

    CONSTRAINT "connections_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "tool_audits" (
    "id" TEXT NOT NULL,
    "workspace_id" TEXT NOT NULL,
    "diagnostic_id" TEXT NOT NULL,
    "step_id" TEXT NOT NULL,
    "connection_id" TEXT,
    "connection_name" TEXT,
    "tool" TEXT NOT NULL,
    "arguments" JSONB NOT NULL,
    "status" TEXT NOT NULL,
    "error" TEXT,
    "user_id" TEXT,
    "approved_by_name" TEXT,
    "holder" TEXT,
    "outcome" JSON,
    "started_at" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,
    "duration_ms" DOUBLE PRECISION,

    CONSTRAINT "tool_audits_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "tool_results" (
    "id" TEXT NOT NULL,
    "workspace_id" TEXT NOT NULL,
    "diagnostic_id" TEXT NOT NULL,
    "text" TEXT NOT NULL,
    "telemetry" BYTEA,

    CONSTRAINT "tool_results_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "approvals" (
    "id" TEXT NOT NULL,
    "workspace_id" TEXT NOT NULL,
    "diagnostic_id" TEXT NOT NULL,
    "run_id" TEXT NOT NULL,
    "step_id" TEXT NOT NULL,
    "connection_name" TEXT NOT NULL,
    "tool" TEXT NOT NULL,
    "description" TEXT NOT NULL,
    "sealed_request" TEXT NOT NULL,
    "status" TEXT NOT NULL DEFAULT 'pending',
    "decided_by_id" TEXT,
    "decided_by_name" TEXT,
    "comment" TEXT,
    "created_at" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,
    "expires_at" TIMESTAMPTZ(3) NOT NULL,
    "decided_at" TIMESTAMPTZ(3),

    CONSTRAINT "approvals_pkey" PRIMARY KEY ("id")
);

-- CreateIndex
CREATE INDEX "connections_workspace_id_id_idx" ON "connections"("workspace_id", "id");

-- CreateIndex
CREATE INDEX "tool_audits_connection_id_id_idx" ON "tool_audits"("connection_id", "id");

-- CreateIndex
CREATE UNIQUE INDEX "tool_audits_diagnostic_id_step_id_workspace_id_key" ON "tool_audits"("diagnostic_id", "step_id", "workspace_id");

-- CreateIndex
CREATE INDEX "tool_results_diagnostic_id_idx" ON "tool_results"("diagnostic_id");

-- CreateIndex
CREATE INDEX "approvals_workspace_id_id_idx" ON "approvals"("workspace_id", "id");

-- CreateIndex
CREATE INDEX "approvals_diagnostic_id_idx" ON "approvals"("diagnostic_id");

-- CreateIndex
CREATE INDEX "approvals_undecided" ON "approvals"("expires_at") WHERE (decided_at IS NULL);
