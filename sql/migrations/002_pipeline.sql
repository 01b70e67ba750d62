ALTER TABLE event_log
    ADD COLUMN IF NOT EXISTS unfinished UInt32 COMMENT 'The length of a line that was read before it had an end' CODEC(ZSTD) AFTER dropped;

-- The last time at which an agent had sent all of a source.
CREATE TABLE IF NOT EXISTS heartbeat_log
(
    cluster     LowCardinality(String),
    source_id   UInt64,
    path        String,
    agent       LowCardinality(String),
    time        DateTime64(3, 'UTC'),
    ingested_at DateTime64(3, 'UTC') DEFAULT now64(3)
)
ENGINE = ReplacingMergeTree(time)
ORDER BY (cluster, source_id);

-- What a consumer could not use: a message, a line in one, or a range of offsets that Kafka had deleted.
CREATE TABLE IF NOT EXISTS reject_log
(
    topic       LowCardinality(String),
    partition   Int32,
    offset      Int64,
    reason      String,
    missing     Int64 COMMENT 'For a gap, how many offsets from this one on; else zero',
    cluster     LowCardinality(String),
    message     String CODEC(ZSTD),
    ingested_at DateTime64(3, 'UTC') DEFAULT now64(3)
)
ENGINE = ReplacingMergeTree
ORDER BY (topic, partition, offset, reason);
