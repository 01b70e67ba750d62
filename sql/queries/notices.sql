-- Records that are findings in themselves: refusals, failures, symptoms, and replies that allow one vcore at most.
-- What a later line of the same log shows to have passed is left out.
SELECT * FROM
(
    SELECT ref, time, type, origin, framework, subject, application_id, attempt, node_id, queue, user, state, name,
           count, priority, memory_mb, vcores, used_mb, used_vcores, free_mb, free_vcores, fields
    FROM
    (
        SELECT *, groupUniqArray(type) OVER (PARTITION BY subject) AS said,
               groupUniqArray(type) OVER (PARTITION BY source_id ORDER BY offset DESC) AS said_later
        FROM _application_records
        WHERE cluster = {cluster:String}
    )
    WHERE ((type = 'diagnostic' AND state IN {refusals:Array(String)}) OR (type = 'register_response' AND vcores = 1))
      AND NOT multiIf(
          -- An AM that retries and then gets through has met an RM restart.
          state = 'scheduler_unreachable', hasAny(said, ['register_response', 'ask', 'grant', 'task_counts', 'headroom']),
          state = 'rm_unreachable', hasAny(said_later, ['app_named', 'app_report', 'cluster_size']),
          state IN ('tracker_unreachable', 'disks_bad'), has(said_later, 'node_recovered'),
          -- A symptom adds nothing to the AM's asks or the RM's log.
          state IN ('slots_timed_out', 'no_room', 'no_progress', 'maps_blocked', 'reducer_preempted', 'grant_returned'),
              hasAny(said, ['ask', 'ask_pending', 'task_counts']) OR hasAny(said_later, ['app_report', 'grant'])
              OR application_id IN (SELECT application_id FROM _records WHERE cluster = {cluster:String} AND type = 'app_state'),
          false)
    UNION ALL
    SELECT ref, time, type, origin, framework, application_id, application_id, attempt, node_id, queue, user, state, name,
           count, priority, memory_mb, vcores, used_mb, used_vcores, free_mb, free_vcores, fields
    FROM _records
    WHERE cluster = {cluster:String} AND origin = 'rm' AND type = 'diagnostic' AND state IN {refusals:Array(String)}
)
ORDER BY time, fields['most'] = '', ref
LIMIT 1 BY subject, type, state, memory_mb, vcores, fields['most'], state = 'disks_bad' AND toString(count) = fields['dirs']
