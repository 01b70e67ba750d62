-- Live analysis reads a window of time and a few whole applications. These let it pass over the rest.
-- One term without an index, or with one of type set, makes ClickHouse read everything for an OR.
ALTER TABLE event_log
    ADD INDEX IF NOT EXISTS by_source source_id TYPE bloom_filter(0.0001),
    ADD INDEX IF NOT EXISTS by_time time TYPE minmax,
    ADD INDEX IF NOT EXISTS by_ingestion ingested_at TYPE minmax,
    ADD INDEX IF NOT EXISTS by_type type TYPE bloom_filter(0.0001),
    ADD INDEX IF NOT EXISTS by_application application_id TYPE bloom_filter(0.0001);

ALTER TABLE wait_log
    ADD INDEX IF NOT EXISTS by_pass pass TYPE minmax;

ALTER TABLE finding_log
    ADD COLUMN IF NOT EXISTS dropped Bool COMMENT 'A later analysis showed that it does not hold',
    ADD COLUMN IF NOT EXISTS found_at DateTime64(3, 'UTC') DEFAULT fromUnixTimestamp64Milli(toInt64(pass)) COMMENT 'When it was first stored',
    ADD COLUMN IF NOT EXISTS picture String COMMENT 'What its page draws, as JSON' CODEC(ZSTD);

-- From when to when each application has records. A log with lines that name none has a row of its own, with its source_id.
CREATE TABLE IF NOT EXISTS span_log
(
    cluster        LowCardinality(String),
    application_id String CODEC(ZSTD),
    source_id      UInt64,
    pass           UInt64,
    first_at       Int64 COMMENT 'Unix milliseconds',
    last_at        Int64,
    in_rm_log      Bool,
    ended          Bool COMMENT 'The RM logged its end',
    sources        Array(UInt64) COMMENT 'The logs of its AMs and clients'
)
ENGINE = ReplacingMergeTree(pass)
ORDER BY (cluster, application_id, source_id);

DROP VIEW IF EXISTS _runs;

-- What serve must remember across a restart, such as the alerts that it has sent.
CREATE TABLE IF NOT EXISTS state_log
(
    key   String,
    pass  UInt64,
    value String COMMENT 'As JSON, with its own format number' CODEC(ZSTD)
)
ENGINE = ReplacingMergeTree(pass)
ORDER BY key;
