-- The containers that some applications hold at any of some moments.
SELECT application_id, node, size_mb, size_vcores, size_other, toBool(is_am) AS is_am, first, last, grant_ref
FROM
(
    SELECT *, 1 AS one, assumeNotNull(toUnixTimestamp64Milli(allocated_at)) AS first,
           ifNull(toUnixTimestamp64Milli(released_at), 9000000000000000000) AS last
    FROM _containers
    WHERE cluster = {cluster:String} AND application_id IN {applications:Array(String)} AND in_rm_log AND allocated_at IS NOT NULL
) AS containers
ASOF JOIN (SELECT 1 AS one, arrayJoin({moments:Array(Int64)}) AS moment) AS moments
    ON containers.one = moments.one AND containers.first <= moments.moment
WHERE last > moment
ORDER BY first, container_id
