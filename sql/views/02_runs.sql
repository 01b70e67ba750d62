-- A run is the time for which one ResourceManager process was in charge of a cluster.
-- It begins when a process starts, unless that goes straight to standby, or when a standby takes over.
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
        leadInFrame(mark, 2) OVER log AS after_that
    FROM _records
    WHERE type IN ('rm_start', 'rm_state') AND time IS NOT NULL
    WINDOW log AS (PARTITION BY cluster, source_id ORDER BY offset ROWS BETWEEN 2 PRECEDING AND 2 FOLLOWING)
)
WHERE (mark = 'start' AND if(after = 'activating', after_that, after) != 'standby')
   OR (mark = 'active' AND if(before = 'activating', before_that, before) != 'start');

-- It lasts to the last record, of any kind, in an RM's log before the next run. Records that precede
-- every start belong to a run whose started_at is zero: its beginning has rotated away.
-- A run that is not over, and whose log an agent follows, lasts to that agent's last heartbeat.
CREATE OR REPLACE VIEW _runs AS
SELECT
    cluster, started_at,
    stopped OR started_at < max(started_at) OVER (PARTITION BY cluster) AS over,
    if(over, NULL, caught_up_at) AS heard_at,
    assumeNotNull(greatest(logged_to, heard_at)) AS last_at
FROM
(
    SELECT cluster, started_at, max(source_last_at) AS logged_to,
           ifNull(max(stopped_at) >= logged_to, false) AS stopped,
           argMax(tuple(beat), source_last_at).1 AS caught_up_at
    FROM
    (
        SELECT
            r.cluster AS cluster, r.source_id AS source_id, s.started_at AS started_at,
            max(r.at) AS source_last_at,
            maxIfOrNull(r.at, r.type = 'rm_stop') AS stopped_at,
            countIf(r.origin = 'rm' AND r.scheduling) > 0 AS in_charge,
            max(countIf(r.origin = 'rm')) OVER source > 0 AS is_rm,
            max(countIf(r.type = 'rm_state' AND r.state = 'standby')) OVER source > 0 AS was_standby
        FROM
        (
            SELECT cluster, source_id, assumeNotNull(time) AS at, origin, type, state,
                   node_id != '' OR application_id != '' OR type = 'rm_stop' AS scheduling
            FROM _records
            WHERE time IS NOT NULL AND origin IN ('rm', 'marker') AND type != 'document'
        ) AS r
        ASOF LEFT JOIN _run_starts AS s ON r.cluster = s.cluster AND r.at >= s.started_at
        GROUP BY r.cluster, r.source_id, s.started_at
        WINDOW source AS (PARTITION BY r.cluster, r.source_id)
    ) AS logs
    LEFT JOIN (SELECT cluster, source_id, toNullable(max(time)) AS beat FROM heartbeat_log GROUP BY cluster, source_id) AS heartbeats
    USING (cluster, source_id)
    WHERE is_rm AND (in_charge OR NOT was_standby) -- a standby's clock says nothing about the active RM's log
    GROUP BY cluster, started_at
);

-- How far each log's time has run: to its last record or, if an agent follows it, to the last heartbeat.
CREATE OR REPLACE VIEW _clocks AS
SELECT cluster, source_id, max(time) AS source_last_at, max(live) AS followed
FROM
(
    SELECT cluster, source_id, time, false AS live FROM _records
    UNION ALL
    SELECT cluster, source_id, time, true FROM heartbeat_log
)
GROUP BY cluster, source_id;
