-- The applications that a record names, with the name of each where the RM's summary or a response gives that.
-- Unless all are wanted, they are those whose id has an ending, and those with one of some names.
-- The spans list those of all but the latest inserts.
SELECT {cluster:String} AS cluster, application_id, max(named) AS title
FROM
(
    SELECT application_id, ifNull(span_log.title, '') AS named FROM span_log WHERE span_log.cluster = {cluster:String}
    UNION ALL
    SELECT application_id, if(type IN ('app_summary', 'app_snapshot'), fields['title'], '') FROM event_log
    WHERE event_log.cluster = {cluster:String} AND ingested_at >= fromUnixTimestamp64Milli({since:Int64}, 'UTC') AND NOT dropped
)
WHERE application_id != ''
  AND ({all:Bool} OR {ending:String} != '' AND endsWith(application_id, {ending:String}) OR named != '' AND has({names:Array(String)}, named))
GROUP BY application_id
