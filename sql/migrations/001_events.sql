-- One row per parsed record, keyed by where it was written. Nothing that parsing decides (type,
-- time, application) is in the key, so a record that is parsed again replaces its old row.
-- There are no partitions: repeats must meet in a merge however far apart they arrive.
CREATE TABLE IF NOT EXISTS event_log
(
    cluster        LowCardinality(String),
    source_id      UInt64 CODEC(ZSTD),
    offset         Int64 CODEC(Delta, ZSTD),
    hash           UInt64 CODEC(NONE),
    version        UInt64 COMMENT 'The highest wins: the longer copy of a record, then the first to arrive' CODEC(Delta, ZSTD),
    dropped        Bool COMMENT 'Parsing again found no event here',
    ingested_at    DateTime64(3, 'UTC') CODEC(Delta, ZSTD),
    path           LowCardinality(String),
    line           Int64 CODEC(Delta, ZSTD),
    time           Nullable(DateTime64(3, 'UTC')) CODEC(ZSTD),
    type           LowCardinality(String),
    origin         LowCardinality(String),
    framework      LowCardinality(String),
    application_id String CODEC(ZSTD),
    attempt        UInt32 CODEC(ZSTD),
    container_id   String CODEC(ZSTD),
    node_id        LowCardinality(String),
    queue          LowCardinality(String),
    user           LowCardinality(String),
    state          LowCardinality(String),
    name           LowCardinality(String),
    count          Int64 CODEC(ZSTD),
    priority       Nullable(Int64) CODEC(ZSTD),
    memory_mb      Nullable(Int64) CODEC(ZSTD),
    vcores         Nullable(Int64) CODEC(ZSTD),
    used_mb        Nullable(Int64) CODEC(ZSTD),
    used_vcores    Nullable(Int64) CODEC(ZSTD),
    free_mb        Nullable(Int64) CODEC(ZSTD),
    free_vcores    Nullable(Int64) CODEC(ZSTD),
    fields         Map(LowCardinality(String), String) CODEC(ZSTD),
    text           String CODEC(ZSTD)
)
ENGINE = ReplacingMergeTree(version)
ORDER BY (cluster, source_id, offset, hash);

-- Each analysis of a cluster is a pass. It rewrites the rows it finds and is then recorded here;
-- views hide rows older than the last recorded pass, so what no longer holds disappears at once.
CREATE TABLE IF NOT EXISTS pass_log
(
    cluster LowCardinality(String),
    output  LowCardinality(String) COMMENT 'waits or findings',
    pass    UInt64
)
ENGINE = ReplacingMergeTree(pass)
ORDER BY (cluster, output);

CREATE TABLE IF NOT EXISTS wait_log
(
    cluster        LowCardinality(String),
    subject        String COMMENT 'The application, or the source when a fragment names none',
    attempt        UInt32,
    kind           LowCardinality(String),
    ask            String,
    period         UInt32 COMMENT 'Counts the waits of one ask',
    pass           UInt64,
    application_id String,
    framework      LowCardinality(String),
    memory_mb      Nullable(Int64),
    vcores         Nullable(Int64),
    priority       Nullable(Int64),
    pending        Int64,
    granted        Int64,
    since          Nullable(DateTime64(3, 'UTC')),
    until          Nullable(DateTime64(3, 'UTC')) COMMENT 'For an open wait, as far as the logs go',
    outcome        LowCardinality(String),
    in_rm_log      Bool,
    cut_short      Bool COMMENT 'A fragment with no RM log ends with the application waiting',
    ref            Array(UInt64) COMMENT 'source_id, offset and hash of the record that opened the wait'
)
ENGINE = ReplacingMergeTree(pass)
ORDER BY (cluster, subject, attempt, kind, ask, period);

CREATE TABLE IF NOT EXISTS finding_log
(
    cluster LowCardinality(String),
    id      String,
    pass    UInt64,
    finding String COMMENT 'As JSON' CODEC(ZSTD)
)
ENGINE = ReplacingMergeTree(pass)
ORDER BY (cluster, id);
