-- Everyone's unmet demand at any of some moments.
SELECT waits.*
FROM (SELECT *, 1 AS one, assumeNotNull(toUnixTimestamp64Milli(since)) AS first FROM wait_log FINAL
      WHERE cluster = {waits:String} AND pass >= {pass:UInt64} AND since IS NOT NULL AND in_rm_log) AS waits
ASOF JOIN (SELECT 1 AS one, arrayJoin({moments:Array(Int64)}) AS moment) AS moments
    ON waits.one = moments.one AND waits.first <= moments.moment
WHERE outcome = 'open' OR toUnixTimestamp64Milli(until) >= moment
ORDER BY first, subject, kind, ask, period
