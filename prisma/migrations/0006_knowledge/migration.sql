-- CreateTable
CREATE TABLE "knowledge_bases" (
    "id" TEXT NOT NULL,
    "workspace_id" TEXT NOT NULL,
    "owner_id" TEXT,
    "name" TEXT NOT NULL,
    "description" TEXT NOT NULL DEFAULT '',
    "version" INTEGER NOT NULL DEFAULT 0,
    "embedded_at" TEXT,
    "created_at" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,

    CONSTRAINT "knowledge_bases_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "documents" (
    "id" TEXT NOT NULL,
    "workspace_id" TEXT NOT NULL,
    "base_id" TEXT NOT NULL,
    "name" TEXT NOT NULL,
    "type" TEXT NOT NULL,
    "format" TEXT NOT NULL,
    "synced" BOOLEAN NOT NULL DEFAULT false,
    "status" TEXT NOT NULL,
    "error" TEXT,
    "sha256" TEXT NOT NULL,
    "size" INTEGER NOT NULL,
    "revision" INTEGER NOT NULL DEFAULT 1,
    "source" BYTEA,
    "content" TEXT,
    "topics" BYTEA,
    "version" INTEGER,
    "embedded_with" TEXT,
    "chunk_count" INTEGER NOT NULL DEFAULT 0,
    "created_at" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,
    "updated_at" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,

    CONSTRAINT "documents_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "chunks" (
    "workspace_id" TEXT NOT NULL,
    "document_id" TEXT NOT NULL,
    "topic" INTEGER NOT NULL,
    "position" INTEGER NOT NULL,
    "text" TEXT NOT NULL,

    CONSTRAINT "chunks_pkey" PRIMARY KEY ("document_id","topic","position")
);

-- CreateTable
CREATE TABLE "chunk_vectors" (
    "workspace_id" TEXT NOT NULL,
    "base_id" TEXT NOT NULL,
    "document_id" TEXT NOT NULL,
    "topic" INTEGER NOT NULL,
    "position" INTEGER NOT NULL,
    "model" TEXT NOT NULL,
    "signs" VARBIT NOT NULL,
    "vector" BYTEA NOT NULL,

    CONSTRAINT "chunk_vectors_pkey" PRIMARY KEY ("document_id","topic","position")
);

-- CreateTable
CREATE TABLE "cases" (
    "id" TEXT NOT NULL,
    "workspace_id" TEXT NOT NULL,
    "diagnostic_id" TEXT NOT NULL,
    "signature" TEXT NOT NULL,
    "title" TEXT NOT NULL,
    "symptoms" TEXT NOT NULL,
    "findings" TEXT[],
    "cause" TEXT,
    "partial" BOOLEAN NOT NULL,
    "features" TEXT[],
    "terms" TEXT[],
    "confirmed_at" TIMESTAMPTZ(3),
    "corrected_cause" TEXT,
    "corrected_at" TIMESTAMPTZ(3),
    "fix" TEXT,
    "fixed_at" TIMESTAMPTZ(3),
    "disputed_at" TIMESTAMPTZ(3),
    "seen_at" TIMESTAMPTZ(3) NOT NULL,

    CONSTRAINT "cases_pkey" PRIMARY KEY ("id")
);

-- CreateIndex
CREATE INDEX "knowledge_bases_workspace_id_idx" ON "knowledge_bases"("workspace_id");

-- CreateIndex
CREATE INDEX "documents_base_id_name_idx" ON "documents"("base_id", "name");

-- CreateIndex
CREATE INDEX "documents_base_id_id_idx" ON "documents"("base_id", "id");

-- CreateIndex
CREATE INDEX "chunk_vectors_base_id_model_idx" ON "chunk_vectors"("base_id", "model");

-- CreateIndex
CREATE UNIQUE INDEX "cases_diagnostic_id_key" ON "cases"("diagnostic_id");

-- CreateIndex
CREATE INDEX "cases_workspace_id_signature_idx" ON "cases"("workspace_id", "signature");

-- CreateIndex
CREATE INDEX "cases_features_idx" ON "cases" USING GIN ("features");

-- CreateIndex
CREATE INDEX "cases_terms_idx" ON "cases" USING GIN ("terms");

-- AddForeignKey
ALTER TABLE "documents" ADD CONSTRAINT "documents_base_id_fkey" FOREIGN KEY ("base_id") REFERENCES "knowledge_bases"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "chunks" ADD CONSTRAINT "chunks_document_id_fkey" FOREIGN KEY ("document_id") REFERENCES "documents"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "chunk_vectors" ADD CONSTRAINT "chunk_vectors_document_id_fkey" FOREIGN KEY ("document_id") REFERENCES "documents"("id") ON DELETE CASCADE ON UPDATE CASCADE;
