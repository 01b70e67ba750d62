-- What an analysis from some time on must read beyond the records of that time: the whole of each application
-- that began before it and is not done with. A log with lines that name no application is needed
-- whole to attribute them, and so are the other applications in it. Responses that were saved, not polled, are few and stay in force.
WITH
assumeNotNull((SELECT arrayPushFront(groupArray(toUnixTimestamp64Milli(started_at)), 0) FROM _run_starts WHERE cluster = {cluster:String})) AS starts,
arrayMax(arrayFilter(started -> started <= {from:Int64}, starts)) AS run_start,
last_at >= {from:Int64} OR (in_rm_log AND NOT ended AND last_at >= run_start)
    OR application_id IN {applications:Array(String)} OR source_id IN {sources:Array(UInt64)} AS active,
(
    SELECT groupUniqArray(source_id) FROM span_log
    WHERE cluster = {cluster:String} AND application_id = ''
      AND source_id IN (SELECT arrayJoin(sources) FROM span_log FINAL WHERE cluster = {cluster:String} AND active)
) AS shared,
(SELECT groupUniqArray(source_id) FROM event_log WHERE cluster = {cluster:String} AND type = 'snapshot' AND state != 'polled') AS saved
SELECT arraySort(groupArrayIf(application_id, first_at < {from:Int64})) AS applications,
       arraySort(arrayConcat(assumeNotNull(shared), assumeNotNull(saved))) AS logs,
       groupArrayIf(application_id, active) AS whole,
       starts AS run_starts, ifNull(minOrNull(first_at), {from:Int64}) AS earliest
FROM span_log FINAL
WHERE cluster = {cluster:String} AND application_id != '' AND (active OR hasAny(sources, shared))
