-- Extends each application's span by the records ingested since a time. Running it twice changes nothing.
INSERT INTO span_log (cluster, application_id, source_id, pass, first_at, last_at, in_rm_log, ended, sources, title)
WITH news AS
(
    SELECT application_id, if(application_id = '', source_id, 0) AS log,
           min(ifNull(toUnixTimestamp64Milli(time), 0)) AS first, max(toUnixTimestamp64Milli(ifNull(time, ingested_at))) AS last,
           countIf(origin = 'rm') > 0 AS logged,
           countIf(type = 'app_summary' OR (type = 'app_state' AND state IN ('FINISHED', 'FAILED', 'KILLED'))) > 0 AS over,
           groupUniqArrayIf(source_id, origin IN ('am', 'client')) AS own,
           maxIf(fields['title'], type IN ('app_summary', 'app_snapshot')) AS named
    FROM event_log
    WHERE cluster = {cluster:String} AND ingested_at >= fromUnixTimestamp64Milli({since:Int64}, 'UTC')
      AND (application_id != '' OR origin IN ('am', 'client'))
    GROUP BY application_id, log
)
SELECT {cluster:String}, application_id, log, {pass:UInt64}, min(first), max(last), max(logged), max(over), groupUniqArrayArray(own), max(named)
FROM
(
    SELECT * FROM news
    UNION ALL
    SELECT application_id, source_id, first_at, last_at, toUInt8(in_rm_log), toUInt8(ended), sources, ifNull(title, '')
    FROM span_log
    WHERE cluster = {cluster:String} AND (application_id, source_id) IN (SELECT application_id, log FROM news)
)
GROUP BY application_id, log
