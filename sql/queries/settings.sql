-- Every setting in every version of a configuration file, and the markers that say which path held which when.
SELECT source_id, toUInt64(offset) AS place, hash, toBool(type = 'document') AS marker, path, ifNull(toUnixTimestamp64Milli(time), 0) AS at,
       queue, name, fields['value'] AS value, fields['file'] AS file, fields['manager'] AS manager
FROM _records
WHERE cluster = {cluster:String} AND type IN ('setting', 'document')
  AND source_id IN (SELECT source_id FROM event_log WHERE type IN ('setting', 'document')) -- as in _run_starts
ORDER BY ingested_at, source_id, offset
