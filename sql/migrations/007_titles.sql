-- An application is found by its name without reading every summary.
ALTER TABLE span_log
    ADD COLUMN IF NOT EXISTS title Nullable(String) COMMENT 'Its name, if a record gives that. Null in the spans of an earlier release, which are made anew' CODEC(ZSTD);
