-- A run is the time for which one ResourceManager process was in charge of a cluster.
-- It begins when a process starts, unless that goes straight to standby, or when a standby takes over.
-- Where RMs stand by, a process that has only just started may be about to.
CREATE OR REPLACE VIEW _run_starts AS
SELECT cluster, assumeNotNull(if(mark = 'active' AND before = 'activating', before_at, time)) AS started_at
FROM
(
    SELECT
        cluster, time,
        if(type = 'rm_start', 'start', toString(state)) AS mark,
        lagInFrame(mark) OVER log AS before,
        lagInFrame(mark, 2) OVER log AS before_that,
        lagInFrame(time) OVER log AS before_at,
        leadInFrame(mark) OVER log AS after,
        leadInFrame(mark, 2) OVER log AS after_that,
        max(mark = 'standby') OVER (PARTITION BY cluster) AS has_standby
    FROM _records
    WHERE type IN ('rm_start', 'rm_state') AND time IS NOT NULL
      -- Under FINAL the index of types takes in all rows with keys nearby, which may be most. Their own keys find just them.
      AND (cluster, source_id, offset) IN (SELECT cluster, source_id, offset FROM event_log WHERE type IN ('rm_start', 'rm_state'))
    WINDOW log AS (PARTITION BY cluster, source_id ORDER BY offset ROWS BETWEEN 2 PRECEDING AND 2 FOLLOWING)
)
WHERE (mark = 'start' AND if(after = 'activating', after_that, after) != 'standby' AND NOT (after = '' AND has_standby))
   OR (mark = 'active' AND if(before = 'activating', before_that, before) != 'start');
