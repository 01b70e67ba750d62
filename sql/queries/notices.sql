-- Records that are findings in themselves: refusals, and replies that allow one vcore at most.
SELECT * FROM
(
    SELECT ref, time, type, origin, framework, subject, application_id, attempt, node_id, queue, user, state, name,
           count, priority, memory_mb, vcores, used_mb, used_vcores, free_mb, free_vcores, fields
    FROM _application_records
    WHERE cluster = {cluster:String}
      AND ((type = 'diagnostic' AND state IN {refusals:Array(String)}) OR (type = 'register_response' AND vcores = 1))
      -- An AM that retries and then gets through has met an RM restart, which is no finding.
      AND (state != 'scheduler_unreachable' OR subject NOT IN (
          SELECT subject FROM _application_records
          WHERE cluster = {cluster:String} AND type IN ('register_response', 'ask', 'grant', 'task_counts', 'headroom')))
    UNION ALL
    SELECT ref, time, type, origin, framework, application_id, application_id, attempt, node_id, queue, user, state, name,
           count, priority, memory_mb, vcores, used_mb, used_vcores, free_mb, free_vcores, fields
    FROM _records
    WHERE cluster = {cluster:String} AND origin = 'rm' AND type = 'diagnostic' AND state IN {refusals:Array(String)}
)
ORDER BY time, ref
LIMIT 1 BY subject, type, state, memory_mb, vcores
