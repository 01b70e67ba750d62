-- The runs of the RM, oldest first.
SELECT toUnixTimestamp64Milli(started_at) AS started, toUnixTimestamp64Milli(last_at) AS last, toBool(over) AS ended
FROM _runs
WHERE cluster = {cluster:String}
ORDER BY started
