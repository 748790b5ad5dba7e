-- Large bodies travel over the services' own connections.
DROP TABLE "rpc_blobs";

-- A file that waits to be read and redacted is encrypted.
ALTER TABLE "documents" ADD COLUMN "sealed_source" TEXT;
