-- The applications that are in the scheduler at any of some moments, and those under study.
SELECT application_id, queue_name AS queue, user_name AS user, title, first, last
FROM
(
    SELECT *, 1 AS one, toUnixTimestamp64Milli(first_at) AS first,
           indexOf({starts:Array(Int64)}, roundDown(toUnixTimestamp64Milli(last_at), {starts:Array(Int64)})) AS run,
           assumeNotNull(coalesce(toUnixTimestamp64Milli(ended_at), if({ended:Array(Bool)}[run], {lasts:Array(Int64)}[run], 9000000000000000000))) AS last
    FROM _lifetimes
    WHERE cluster = {cluster:String}
) AS lifetimes
ASOF JOIN (SELECT 1 AS one, arrayJoin({moments:Array(Int64)}) AS moment) AS moments
    ON lifetimes.one = moments.one AND lifetimes.first <= moments.moment
WHERE last >= moment OR application_id IN {subjects:Array(String)}
