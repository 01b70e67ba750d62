-- Asks of different sizes made at one priority within a second, which is one heartbeat: the first of each size.
SELECT * FROM
(
    SELECT *, uniqExact(memory_mb, ifNull(vcores, 0))
              OVER (PARTITION BY subject, attempt, priority, fields['request_id'], toStartOfSecond(time)) AS sizes
    FROM _application_records
    WHERE cluster = {cluster:String} AND origin = 'am' AND type IN ('ask', 'ask_pending')
      AND count > 0 AND priority IS NOT NULL AND memory_mb IS NOT NULL
)
WHERE sizes > 1
ORDER BY subject, priority, time, ref
LIMIT 1 BY subject, priority, memory_mb, vcores
