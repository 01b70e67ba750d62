-- Waits that the RM's replies show. One for an AM runs from the application's start. No reply dates an ask
-- for containers, so that wait runs from the first reply that has it, and starts again when some were granted.
-- Either lasts to the last reply that shows it, or to the line of a log that ends it.
INSERT INTO wait_log (cluster, subject, kind, ask, period, pass, application_id, framework, memory_mb, vcores, priority,
                      pending, since, until, outcome, cut_short, ref, in_snapshot, first_seen, last_seen, submitted_at)
WITH
-- An application in one reply, with its asks, and what the next reply about it says.
sightings AS
(
    SELECT *, row_number() OVER story AS turn,
           leadInFrame(toNullable(at)) OVER story AS next_at, leadInFrame(app_state) OVER story AS next_state,
           leadInFrame(running) OVER story AS next_running, leadInFrame(asks) OVER story AS next_asks
    FROM
    (
        SELECT application_id, 1 AS one, assumeNotNull(ifNull(toUnixTimestamp64Milli(any(time)), 0)) AS at, any(toString(framework)) AS client,
               anyIf(toString(state), is_app) AS app_state, anyIf(count, is_app) AS running, anyIf(fields, is_app) AS about, anyIf(ref, is_app) AS app_ref,
               groupArrayIf((ifNull(memory_mb, 0), ifNull(vcores, 0), count, priority, toString(name), ref), NOT is_app) AS asks
        FROM (SELECT *, type = 'app_snapshot' AS is_app FROM _records WHERE cluster = {cluster:String} AND type IN ('app_snapshot', 'ask_snapshot'))
        GROUP BY source_id, hash, application_id
    )
    WINDOW story AS (PARTITION BY application_id ORDER BY at, app_ref ROWS BETWEEN CURRENT ROW AND 1 FOLLOWING)
),
-- One row for each size. Growth counts as a grant only if no other size can account for it.
demand AS
(
    SELECT *, size, if(about['waits'] = '', 'containers', about['waits']) AS wait_kind,
           arraySort(a -> a.6, arrayFilter(a -> (a.1, a.2) = size, asks)) AS own,
           if(wait_kind = 'containers', arraySum(own.3), 1) AS wanted,
           arraySum(arrayFilter(a -> (a.1, a.2) = size, next_asks).3) < wanted AS fewer_next,
           wait_kind = 'containers' AND (fewer_next OR (length(sizes) = 1 AND next_running > running)) AS served_next
    FROM (SELECT *, arrayDistinct(arrayMap(a -> (a.1, a.2), asks)) AS sizes FROM sightings)
    ARRAY JOIN if(about['waits'] = '' OR (about['waits'] = 'am' AND length(sizes) = 1), sizes, [(toInt64(0), toInt64(0))]) AS size
    WHERE about['waits'] != '' OR app_state = 'RUNNING'
),
stretches AS
(
    SELECT application_id, 1 AS one, wait_kind, size, stretch, min(at) AS first_at, max(at) AS last_at, any(client) AS framework,
           argMin(toInt64OrZero(about['since']), turn) AS began_at, max(toInt64OrZero(about['started'])) AS started_at,
           argMax(wanted, turn) AS still_wanted, argMax(own[1], turn) AS last_ask,
           argMax(if(wait_kind = 'containers', own[1].6, app_ref), turn) AS last_ref,
           argMax(multiIf(next_at IS NULL, 'open', next_state IN ('FINISHED', 'FAILED', 'KILLED'), 'ended',
                          wait_kind = 'containers' AND empty(next_asks) AND next_running <= running, 'withdrawn', 'granted'), turn) AS seen_to_be
    FROM
    (
        SELECT *, countIf(opens) OVER (PARTITION BY application_id, wait_kind, size ORDER BY turn) AS stretch
        FROM
        (
            SELECT *, lagInFrame(turn) OVER line + 1 != turn OR lagInFrame(served_next) OVER line AS opens
            FROM demand
            WINDOW line AS (PARTITION BY application_id, wait_kind, size ORDER BY turn)
        )
    )
    GROUP BY application_id, wait_kind, size, stretch
),
-- The lists that yarnscope asked for are whole, so an application that a later one lacks has ended.
(
    SELECT (ifNull(max(toUnixTimestamp64Milli(time)), 0), argMax(state = 'polled', time)) FROM _records
    WHERE cluster = {cluster:String} AND type = 'snapshot' AND name = 'apps' AND state != ''
) AS last_list
SELECT {waits:String}, application_id, wait_kind, if(wait_kind = 'containers', last_ask.5, 'AM'),
       -- Above the periods of the same application's logs.
       1000000000 + row_number() OVER (PARTITION BY application_id ORDER BY first_at, wait_kind, size, stretch), {pass:UInt64},
       application_id, framework, nullIf(size.1, 0), nullIf(size.2, 0), last_ask.4, still_wanted,
       if(first_at = 0, NULL, fromUnixTimestamp64Milli(if(began_at > 0, least(began_at, first_at), first_at), 'UTC')),
       if(last_at = 0, NULL, fromUnixTimestamp64Milli(if(logged_end, logged_at, last_at), 'UTC')),
       multiIf(logged_end, logged_as, seen_to_be = 'open' AND last_list.1 > last_at, 'ended', seen_to_be) AS how_it_ended,
       how_it_ended = 'open' AND wait_kind != 'registration' AND (began_at = 0 OR last_at = 0) AND NOT (last_list.1 = last_at AND last_list.2),
       last_ref, true, fromUnixTimestamp64Milli(nullIf(first_at, 0), 'UTC'), fromUnixTimestamp64Milli(nullIf(last_at, 0), 'UTC'),
       fromUnixTimestamp64Milli(nullIf(started_at, 0), 'UTC')
FROM
(
    SELECT *, seen_to_be = 'open' AND last_at > 0 AND logged_at > 0 AS logged_end
    FROM stretches
    ASOF LEFT JOIN
    (
        SELECT application_id, assumeNotNull(toUnixTimestamp64Milli(time)) AS logged_at,
               if(type = 'app_summary' OR state IN ('FINISHED', 'FAILED', 'KILLED'), 'ended', 'granted') AS logged_as
        FROM _records
        WHERE cluster = {cluster:String} AND time IS NOT NULL
          AND (type IN ('container_assigned', 'am_registered', 'app_summary') OR (type = 'container_state' AND state = 'ALLOCATED')
               OR (type IN ('app_state', 'app_report') AND state IN ('FINISHED', 'FAILED', 'KILLED')))
    ) AS logs ON stretches.application_id = logs.application_id AND stretches.last_at < logs.logged_at
)
