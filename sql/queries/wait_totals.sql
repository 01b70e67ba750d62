-- All waits, however short, and how many applications have asks that can be seen at all.
SELECT
    count() AS waits,
    toInt64(ifNull(max(dateDiff('second', since, until)), 0)) AS longest_seconds,
    assumeNotNull((SELECT uniqExact(subject) FROM
    (
        SELECT subject FROM _application_records WHERE cluster = {cluster:String} AND type IN ('ask', 'ask_pending', 'task_counts')
        UNION ALL
        SELECT application_id FROM event_log WHERE cluster = {cluster:String} AND type = 'app_snapshot'
    ))) AS with_demand
FROM wait_log FINAL
WHERE cluster = {cluster:String} AND pass >= {pass:UInt64}
