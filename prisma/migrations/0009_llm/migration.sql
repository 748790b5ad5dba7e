-- CreateTable
CREATE TABLE "models" (
    "id" TEXT NOT NULL,
    "workspace_id" TEXT NOT NULL,
    "name" TEXT NOT NULL,
    "kind" TEXT NOT NULL,
    "base_url" TEXT NOT NULL,
    "model" TEXT NOT NULL,
    "sealed_credentials" TEXT,
    "ca" TEXT,
    "privileged" BOOLEAN NOT NULL,
    "is_default" BOOLEAN NOT NULL,
    "context_tokens" INTEGER NOT NULL,
    "max_output_tokens" INTEGER,
    "input_price" DOUBLE PRECISION NOT NULL,
    "output_price" DOUBLE PRECISION NOT NULL,
    "tool_calling" BOOLEAN NOT NULL,
    "timeout_seconds" INTEGER NOT NULL,
    "extra_body" JSONB NOT NULL,
    "quirks" TEXT[] DEFAULT ARRAY[]::TEXT[],
    "created_at" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,

    CONSTRAINT "models_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "model_usage" (
    "id" TEXT NOT NULL,
    "workspace_id" TEXT NOT NULL,
    "scene" TEXT NOT NULL,
    "user_id" TEXT,
    "agent_id" TEXT,
    "diagnostic_id" TEXT,
    "model_id" TEXT NOT NULL,
    "model_name" TEXT NOT NULL,
    "status" TEXT NOT NULL,
    "error" TEXT,
    "input_tokens" INTEGER NOT NULL,
    "output_tokens" INTEGER NOT NULL,
    "estimated" BOOLEAN NOT NULL,
    "cost" DOUBLE PRECISION NOT NULL,
    "duration_ms" INTEGER NOT NULL,
    "created_at" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,

    CONSTRAINT "model_usage_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "budgets" (
    "workspace_id" TEXT NOT NULL,
    "cost" DOUBLE PRECISION,
    "tokens" DOUBLE PRECISION,

    CONSTRAINT "budgets_pkey" PRIMARY KEY ("workspace_id")
);

-- CreateIndex
CREATE INDEX "models_workspace_id_id_idx" ON "models"("workspace_id", "id");

-- CreateIndex
CREATE UNIQUE INDEX "models_one_default" ON "models"("workspace_id", "kind") WHERE (is_default);

-- CreateIndex
CREATE INDEX "model_usage_workspace_id_created_at_idx" ON "model_usage"("workspace_id", "created_at");

-- CreateIndex
CREATE INDEX "model_usage_workspace_id_id_idx" ON "model_usage"("workspace_id", "id");
