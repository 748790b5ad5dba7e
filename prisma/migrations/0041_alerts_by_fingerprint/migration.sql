CREATE INDEX alerts_workspace_id_fingerprint_episode_at_idx ON alerts (workspace_id, fingerprint, episode_at);
DROP INDEX alerts_fingerprint_episode_at_idx;
