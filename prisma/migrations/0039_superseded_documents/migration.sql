ALTER TABLE "documents" ADD COLUMN "superseded_by" TEXT;
