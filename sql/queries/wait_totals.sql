-- All waits, however short.
SELECT
    count() AS waits,
    toInt64(ifNull(max(dateDiff('second', since, until)), 0)) AS longest_seconds
FROM wait_log FINAL
WHERE cluster = {waits:String} AND pass >= {pass:UInt64}
