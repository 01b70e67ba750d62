-- How many applications the RM's ACLs kept out of its last list of them.
SELECT argMax(toUInt64OrZero(fields['hidden']), (ifNull(toUnixTimestamp64Milli(time), 0), fields['hidden'])) AS hidden
FROM _records
WHERE cluster = {cluster:String} AND type = 'snapshot' AND name IN ('apps', 'app')
