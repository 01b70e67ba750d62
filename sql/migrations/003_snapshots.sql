ALTER TABLE wait_log
    ADD COLUMN IF NOT EXISTS in_snapshot Bool COMMENT 'The wait was found in REST replies, not in a log',
    ADD COLUMN IF NOT EXISTS first_seen Nullable(DateTime64(3, 'UTC')) COMMENT 'The first reply that shows it',
    ADD COLUMN IF NOT EXISTS last_seen Nullable(DateTime64(3, 'UTC')) COMMENT 'The last',
    ADD COLUMN IF NOT EXISTS submitted_at Nullable(DateTime64(3, 'UTC')) COMMENT 'Its application''s start, which it cannot precede';
