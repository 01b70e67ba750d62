-- What the applications under study said about themselves: before each of their moments, the last record of each kind.
SELECT records.*
FROM
(
    SELECT *, ifNull(toUnixTimestamp64Milli(time), 0) AS logged
    FROM _application_records
    WHERE cluster = {cluster:String} AND subject IN {subjects:Array(String)} AND type NOT IN ('grant', 'grant_total')
) AS records
ASOF JOIN
(
    SELECT subject, moment
    FROM system.one ARRAY JOIN {subjects:Array(String)} AS subject, {subject_moments:Array(Int64)} AS moment
) AS moments ON records.subject = moments.subject AND records.logged <= moments.moment
ORDER BY logged DESC, ref DESC
LIMIT 1 BY records.subject, moment, type, state, name, priority, memory_mb, vcores, fields['request_id'], queue, user
