-- Every setting in every version of a configuration file, and the markers that say which path held which when.
SELECT *, toUnixTimestamp64Milli(ingested_at) AS loaded
FROM _records
WHERE cluster = {cluster:String} AND type IN ('setting', 'document')
ORDER BY ingested_at, source_id, offset
