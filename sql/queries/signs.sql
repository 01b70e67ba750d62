-- Two things that only the sum of an application's records shows: that preemption takes back half or
-- more of what it is granted, and that it asks for several vcores and is granted one.
-- Its first preemption, or its ask, stands for each.
WITH applications AS
(
    SELECT application_id,
           countIf(type = 'container_preempted') AS preempted,
           countIf(type = 'container_state' AND state = 'ALLOCATED') AS allocated,
           minIf(time, type = 'container_preempted') AS first_at,
           maxIf(time, type = 'container_preempted') AS last_at,
           argMinIf(ref, time, type = 'container_preempted') AS first_ref,
           -- An AM's own container may have one vcore anyway.
           maxIf(vcores, type = 'container_assigned' AND NOT endsWith(container_id, '_000001')) AS granted_vcores,
           maxIf(vcores, type IN ('ask', 'ask_size')) AS asked_vcores,
           argMaxIf(memory_mb, vcores, type IN ('ask', 'ask_size')) AS asked_mb,
           argMaxIf(ref, (vcores, -offset), type IN ('ask', 'ask_size') AND vcores IS NOT NULL) AS ask_ref,
           maxIf(time, type = 'container_assigned') AS granted_at
    FROM
    (
        SELECT application_id, type, state, time, offset, ref, container_id, memory_mb, vcores FROM _records
        WHERE cluster = {cluster:String} AND type IN ('container_preempted', 'container_state', 'container_assigned')
        UNION ALL
        SELECT application_id, type, state, time, offset, ref, container_id, memory_mb, vcores FROM _application_records
        WHERE cluster = {cluster:String} AND type IN ('ask', 'ask_size') AND application_id != ''
    )
    GROUP BY application_id
)
SELECT application_id AS subject, application_id, toUInt32(0) AS attempt, kind, '' AS ask, '' AS framework,
       if(churn, NULL, asked_mb) AS memory_mb, if(churn, NULL, asked_vcores) AS vcores, CAST(NULL, 'Nullable(Int64)') AS priority,
       toInt64(if(churn, preempted, 1)) AS pending, toInt64(allocated) AS granted,
       if(churn, applications.first_at, granted_at) AS since, if(churn, applications.last_at, granted_at) AS until,
       'ended' AS outcome, true AS in_rm_log, if(churn, first_ref, ask_ref) AS ref
FROM applications
ARRAY JOIN ['churn', 'vcores'] AS kind, [true, false] AS churn
WHERE if(churn, preempted >= {least_preempted:Int64} AND preempted * 2 >= allocated AND dateDiff('millisecond', since, until) >= {min_wait_ms:Int64},
         asked_vcores > 1 AND granted_vcores = 1)
ORDER BY application_id, kind
