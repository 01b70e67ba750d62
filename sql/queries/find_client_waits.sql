-- Waits for the AM's container as a client saw them, for applications that no RM log covers:
-- each stretch of "still waiting" lines, up to the first sign that the application ran or ended.
INSERT INTO wait_log (cluster, subject, kind, ask, period, pass, application_id, framework, pending, since, until, outcome, cut_short, ref)
WITH
signs AS
(
    -- A state with no time that ends a wait is taken to be the last word.
    SELECT *, countIf(NOT waiting) OVER (PARTITION BY subject ORDER BY time IS NULL AND NOT waiting, ifNull(toUnixTimestamp64Milli(time), 0), source_id, offset
                                         ROWS BETWEEN UNBOUNDED PRECEDING AND 1 PRECEDING) AS stretch
    FROM
    (
        SELECT subject, application_id, framework, origin, type, state, time, source_id, offset, ref,
               (type = 'app_report' AND state IN ('NEW', 'NEW_SAVING', 'SUBMITTED', 'ACCEPTED'))
                  OR (type = 'diagnostic' AND fields['waiting'] != '') OR (type = 'cluster_size' AND count = 0) AS waiting,
               -- The RM's page says how long ago the application started.
               maxIf(time, type = 'app_age') OVER (PARTITION BY subject) AS shown_at,
               minIf(time - toIntervalSecond(count), type = 'app_age') OVER (PARTITION BY subject) AS started_at
        FROM _application_records
        WHERE cluster = {cluster:String}
          AND application_id NOT IN (SELECT application_id FROM _records WHERE cluster = {cluster:String} AND type = 'app_state')
    )
    WHERE waiting OR type = 'app_report' OR origin = 'am'
),
stretches AS
(
    SELECT subject, stretch, any(application_id) AS application, max(toString(framework)) AS client,
           countIf(NOT waiting) = 0 AS open,
           least(minIf(time, waiting), if(open AND stretch = 0, any(started_at), NULL)) AS since, max(time) AS last_at,
           countIf(type = 'app_report' AND state IN ('FAILED', 'KILLED')) > 0 AS given_up,
           argMinIf(ref, (ifNull(toUnixTimestamp64Milli(time), 0), offset), waiting) AS first_ref
    FROM signs
    GROUP BY subject, stretch
    HAVING countIf(waiting) > 0
)
SELECT {waits:String}, subject, 'am', 'AM', stretch, {pass:UInt64}, application, client, 1, since,
       if(open, greatest(last_at, source_last_at), last_at),
       multiIf(open, 'open', given_up, 'ended', 'granted'), open AND NOT followed, first_ref
FROM (SELECT *, first_ref[1] AS source_id FROM stretches) AS waits
LEFT JOIN (SELECT source_id, source_last_at, followed FROM _clocks WHERE cluster = {cluster:String}) AS sources
USING (source_id)
