-- Until some part of a source is written twice there are no repeats to hide, and reading is several times as fast.
CREATE OR REPLACE VIEW _records AS
SELECT *, [source_id, toUInt64(offset), hash] AS ref
FROM event_log
