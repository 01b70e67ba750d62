-- The waits in logs that need explaining.
SELECT * FROM wait_log FINAL
WHERE cluster = {waits:String} AND pass >= {pass:UInt64} AND NOT in_snapshot AND (cut_short OR dateDiff('millisecond', since, until) >= {min_wait_ms:Int64})
ORDER BY since, subject, attempt, kind, ask, period
