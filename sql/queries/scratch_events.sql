-- The events of a store that lasts for one command: the columns that the migrations give, with one index and no slow compression.
-- Merging the parts of full inserts would take a fifth of a large load's time. So they pile up, 60 for a gigabyte.
CREATE TABLE event_log
(
    cluster LowCardinality(String), source_id UInt64, offset Int64, hash UInt64 CODEC(NONE),
    version UInt64, dropped Bool, unfinished UInt32, ingested_at DateTime64(3, 'UTC'),
    path LowCardinality(String), line Int64, time Nullable(DateTime64(3, 'UTC')),
    type LowCardinality(String), origin LowCardinality(String), framework LowCardinality(String),
    application_id String, attempt UInt32, container_id String, node_id LowCardinality(String),
    queue LowCardinality(String), user LowCardinality(String), state LowCardinality(String), name LowCardinality(String),
    count Int64, priority Nullable(Int64), memory_mb Nullable(Int64), vcores Nullable(Int64),
    used_mb Nullable(Int64), used_vcores Nullable(Int64), free_mb Nullable(Int64), free_vcores Nullable(Int64),
    fields Map(LowCardinality(String), String), text String,
    INDEX by_time time TYPE minmax
)
ENGINE = ReplacingMergeTree(version)
ORDER BY (cluster, source_id, offset, hash)
SETTINGS min_bytes_for_wide_part = 1000000000, max_bytes_to_merge_at_max_space_in_pool = 1000000, parts_to_delay_insert = 100000, parts_to_throw_insert = 100000
