-- CreateTable
CREATE TABLE "channels" (
    "id" TEXT NOT NULL,
    "workspace_id" TEXT NOT NULL,
    "name" TEXT NOT NULL,
    "kind" TEXT NOT NULL,
    "sealed_settings" TEXT NOT NULL,
    "privileged" BOOLEAN NOT NULL,
    "app" TEXT,
    "enabled" BOOLEAN NOT NULL,
    "min_level" TEXT NOT NULL,
    "match" TEXT[],
    "drain_id" TEXT,
    "listening" BOOLEAN NOT NULL DEFAULT false,
    "socket_error" TEXT,
    "error" TEXT,
    "created_at" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,

    CONSTRAINT "channels_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "deliveries" (
    "id" TEXT NOT NULL,
    "workspace_id" TEXT NOT NULL,
    "channel_id" TEXT NOT NULL,
    "kind" TEXT NOT NULL,
    "subject" TEXT NOT NULL,
    "incident_id" TEXT,
    "parent_id" TEXT,
    "title" TEXT NOT NULL DEFAULT '',
    "rank" INTEGER NOT NULL DEFAULT 0,
    "routed" BOOLEAN NOT NULL DEFAULT true,
    "status" TEXT NOT NULL DEFAULT 'pending',
    "revision" INTEGER NOT NULL DEFAULT 0,
    "due_at" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,
    "attempts" INTEGER NOT NULL DEFAULT 0,
    "error" TEXT,
    "external_id" TEXT,
    "digest" TEXT,
    "sent_count" INTEGER NOT NULL DEFAULT 0,
    "posted_at" TIMESTAMPTZ(3),
    "sent_at" TIMESTAMPTZ(3),
    "voted_id" TEXT,
    "votes" INTEGER NOT NULL DEFAULT 0,
    "created_at" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,

    CONSTRAINT "deliveries_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "chat_events" (
    "id" TEXT NOT NULL,
    "workspace_id" TEXT NOT NULL,
    "delivery_id" TEXT NOT NULL,
    "external_id" TEXT NOT NULL,
    "chat_user_id" TEXT NOT NULL,
    "kind" TEXT NOT NULL,
    "content" TEXT NOT NULL,
    "told" TEXT,
    "created_at" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,

    CONSTRAINT "chat_events_pkey" PRIMARY KEY ("id")
);

-- CreateIndex
CREATE UNIQUE INDEX "channels_workspace_id_name_key" ON "channels"("workspace_id", "name");

-- CreateIndex
CREATE INDEX "deliveries_channel_id_status_idx" ON "deliveries"("channel_id", "status");

-- CreateIndex
CREATE INDEX "deliveries_channel_id_posted_at_idx" ON "deliveries"("channel_id", "posted_at");

-- CreateIndex
CREATE INDEX "deliveries_workspace_id_id_idx" ON "deliveries"("workspace_id", "id");

-- CreateIndex
CREATE INDEX "deliveries_incident_id_idx" ON "deliveries"("incident_id");

-- CreateIndex
CREATE INDEX "deliveries_parent_id_idx" ON "deliveries"("parent_id");

-- CreateIndex
CREATE INDEX "deliveries_external_id_idx" ON "deliveries"("external_id");

-- CreateIndex
CREATE UNIQUE INDEX "deliveries_channel_id_kind_subject_key" ON "deliveries"("channel_id", "kind", "subject");

-- CreateIndex
CREATE UNIQUE INDEX "chat_events_delivery_id_external_id_key" ON "chat_events"("delivery_id", "external_id");

-- AddForeignKey
ALTER TABLE "deliveries" ADD CONSTRAINT "deliveries_channel_id_fkey" FOREIGN KEY ("channel_id") REFERENCES "channels"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "chat_events" ADD CONSTRAINT "chat_events_delivery_id_fkey" FOREIGN KEY ("delivery_id") REFERENCES "deliveries"("id") ON DELETE CASCADE ON UPDATE CASCADE;
