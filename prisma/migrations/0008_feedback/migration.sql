-- CreateTable
CREATE TABLE "feedback" (
    "id" TEXT NOT NULL,
    "workspace_id" TEXT NOT NULL,
    "diagnostic_id" TEXT NOT NULL,
    "message_id" TEXT NOT NULL,
    "voter" TEXT NOT NULL,
    "user_id" TEXT,
    "agent_id" TEXT NOT NULL,
    "reason" TEXT NOT NULL,
    "comment" TEXT,
    "source" TEXT NOT NULL,
    "status" TEXT NOT NULL DEFAULT 'PENDING',
    "handled_by_id" TEXT,
    "handled_at" TIMESTAMPTZ(3),
    "experience_id" TEXT,
    "withdrawn" BOOLEAN NOT NULL DEFAULT false,
    "created_at" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,

    CONSTRAINT "feedback_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "feedback_counts" (
    "workspace_id" TEXT NOT NULL,
    "status" TEXT NOT NULL,
    "agent_id" TEXT NOT NULL,
    "reason" TEXT NOT NULL,
    "source" TEXT NOT NULL,
    "count" INTEGER NOT NULL,

    CONSTRAINT "feedback_counts_pkey" PRIMARY KEY ("workspace_id","status","agent_id","reason","source")
);

-- CreateTable
CREATE TABLE "feedback_clicks" (
    "workspace_id" TEXT NOT NULL,
    "diagnostic_id" TEXT NOT NULL,
    "click_id" TEXT NOT NULL,

    CONSTRAINT "feedback_clicks_pkey" PRIMARY KEY ("diagnostic_id","click_id")
);

-- CreateTable
CREATE TABLE "experiences" (
    "id" TEXT NOT NULL,
    "workspace_id" TEXT NOT NULL,
    "agent_id" TEXT NOT NULL,
    "content" TEXT NOT NULL,
    "enabled" BOOLEAN NOT NULL DEFAULT true,
    "sort_order" INTEGER NOT NULL,
    "conversion_id" TEXT,
    "created_at" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,

    CONSTRAINT "experiences_pkey" PRIMARY KEY ("id")
);

-- CreateIndex
CREATE INDEX "feedback_by_group" ON "feedback"("workspace_id", "status", "agent_id", "reason", "source", "created_at", "id");

-- CreateIndex
CREATE INDEX "feedback_diagnostic_id_idx" ON "feedback"("diagnostic_id");

-- CreateIndex
CREATE INDEX "feedback_experience_id_idx" ON "feedback"("experience_id") WHERE (experience_id IS NOT NULL);

-- CreateIndex
CREATE UNIQUE INDEX "feedback_one_pending" ON "feedback"("message_id", "voter") WHERE (status = 'PENDING'::text);

-- CreateIndex
CREATE INDEX "experiences_workspace_id_agent_id_idx" ON "experiences"("workspace_id", "agent_id");

-- CreateIndex
CREATE INDEX "experiences_conversion_id_idx" ON "experiences"("conversion_id");
