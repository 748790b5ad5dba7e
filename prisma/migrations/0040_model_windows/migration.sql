ALTER TABLE "models" ADD COLUMN "streaming" BOOLEAN NOT NULL DEFAULT true,
ADD COLUMN "found_context_tokens" INTEGER,
ADD COLUMN "token_ratio" DOUBLE PRECISION;

CALL audit_table('models', 'model',
  'id, name, kind, model, is_default, context_tokens, max_output_tokens, input_price, output_price, tool_calling, streaming, timeout_seconds,
   audit_server(base_url) AS server, md5(base_url) AS hidden_base_url, md5(sealed_credentials) AS hidden_credentials,
   md5(ca) AS hidden_ca, md5(nullif(extra_body::text, ''{}'')) AS hidden_extra_body');
