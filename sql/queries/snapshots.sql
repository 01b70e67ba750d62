-- Every reply and page, oldest first.
SELECT *, '' AS subject, toUnixTimestamp64Milli(ingested_at) AS loaded
FROM _records
WHERE cluster = {cluster:String} AND type = 'snapshot'
ORDER BY time, ingested_at, path, offset
