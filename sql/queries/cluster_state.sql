-- The state of the RM, its queues and its nodes at each of some moments: the last record of each
-- kind since the moment before. Set-up lines may precede the run; the rest must be from within it.
SELECT *, application_id AS subject
FROM
(
    SELECT *, 1 AS one, assumeNotNull(toUnixTimestamp64Milli(time)) AS logged,
           type IN {setup:Array(String)} AS setup
    FROM _records
    WHERE cluster = {cluster:String} AND origin = 'rm' AND time IS NOT NULL
      AND (setup
           OR type IN {node_types:Array(String)}
           OR type IN ('queue_usage', 'reservation', 'reservation_end', 'container_released', 'preemption', 'user_limit')
           OR (type = 'container_assigned' AND node_id != '')
           OR (type = 'container_state' AND state NOT IN ('ALLOCATED', 'RESERVED'))
           OR (type = 'diagnostic' AND application_id = ''))
) AS records
ASOF JOIN
(
    SELECT 1 AS one, moment, run_start
    FROM system.one ARRAY JOIN {moments:Array(Int64)} AS moment, {run_starts:Array(Int64)} AS run_start
) AS moments ON records.one = moments.one AND records.logged <= moments.moment
WHERE setup OR logged >= run_start
ORDER BY logged DESC, ref DESC
LIMIT 1 BY moment, type, node_id, queue, if(type IN ('diagnostic', 'user_limit'), user, ''),
           if(type = 'diagnostic', state, ''), if(type IN ('scheduler_config', 'element_ignored'), name, '')
