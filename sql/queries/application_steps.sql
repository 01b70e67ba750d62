-- What the RM logged about some applications' admission and reservations.
SELECT *, application_id AS subject
FROM _records
WHERE cluster = {cluster:String} AND origin = 'rm' AND application_id IN {applications:Array(String)}
  AND (type IN ('app_queued', 'app_activated', 'app_runnable', 'attempt_added', 'am_container', 'reservation_end',
                'reservation_size', 'container_preempted', 'diagnostic')
       OR (type = 'attempt_state' AND state = 'FINAL_SAVING')
       OR (type = 'container_state' AND state = 'RESERVED'))
ORDER BY time, ref
-- These two are repeated at every heartbeat, so one a minute is kept.
LIMIT 1 BY application_id, type, state, memory_mb,
           if(type IN ('diagnostic', 'reservation_size'), toUInt64(intDiv(toUnixTimestamp(time), 60)), hash)
