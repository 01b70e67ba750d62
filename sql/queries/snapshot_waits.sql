-- The waits in replies that need explaining. One of unknown length cannot be longer than its application is old.
SELECT * FROM wait_log FINAL
WHERE cluster = {waits:String} AND pass >= {pass:UInt64} AND in_snapshot
  AND ifNull(dateDiff('millisecond', if(cut_short, submitted_at, since), until) >= {min_wait_ms:Int64}, cut_short)
ORDER BY since, subject, kind, ask, period
