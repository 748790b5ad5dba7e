ALTER TABLE documents ADD COLUMN redacted_count INTEGER NOT NULL DEFAULT 0;
UPDATE documents SET redacted_count = (length(content) - length(replace(content, '[REDACTED]', ''))) / length('[REDACTED]')
WHERE strpos(content, '[REDACTED]') > 0;
