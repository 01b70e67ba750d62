-- How many applications have asks that can be seen at all.
SELECT uniqExact(subject) AS count
FROM
(
    SELECT subject FROM _application_records WHERE cluster = {cluster:String} AND type IN ('ask', 'ask_pending', 'task_counts')
    UNION ALL
    SELECT application_id FROM event_log WHERE cluster = {cluster:String} AND type = 'app_snapshot'
)
