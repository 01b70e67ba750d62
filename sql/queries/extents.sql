-- The extents that hold the records of a scope, as the text of a list. Each comes with the MiB after it, which a log may
-- grow into while the analysis runs, unless it has only an earlier run's lasting records.
-- Go fills in what an extent is, which records those are, the cluster, and the scope's condition.
SELECT arrayStringConcat(groupUniqArray(toString((at.1, at.2 + next))), ',')
FROM (SELECT DISTINCT %s AS at, ifNull(%s, false) AS is_past FROM event_log WHERE cluster = %s AND (%s))
ARRAY JOIN range(if(is_past, 1, 5)) AS next
