-- Waits for containers after the AM's. The RM logs no asks, so each AM's log is read as a ledger:
-- asks add, grants and cancellations subtract, and a reported count sets the balance.
-- A wait is a stretch with a positive balance for one size, and each grant of that size ends it.
INSERT INTO wait_log (cluster, subject, attempt, kind, ask, period, pass, application_id, framework, memory_mb, vcores,
                      priority, pending, granted, since, until, outcome, in_rm_log, cut_short, ref)
WITH
-- When the RM saw each attempt end. Attempt 0 stands for a log that does not say which it is.
rm_attempts AS
(
    SELECT application_id, arrayJoin(if(number >= attempts, [number, 0], [number])) AS attempt, number,
           least(done_at, ended_at) AS gone_at, indexOf({starts:Array(Int64)}, roundDown(last_logged, {starts:Array(Int64)})) AS run,
           fromUnixTimestamp64Milli({lasts:Array(Int64)}[run], 'UTC') AS horizon,
           {ended:Array(Bool)}[run] AS run_over, {followed:Array(Bool)}[run] AS rm_followed
    FROM _attempts
    WHERE cluster = {cluster:String}
),
-- The AM's entries, one per granted container. MapReduce reports two counts on one line.
am_entries AS
(
    SELECT subject, application_id, attempt, toString(framework) AS framework, time, source_id, offset, ref,
           entry.1 AS action, entry.2 AS ask, entry.3 AS n, memory_mb, vcores, priority, container_id,
           -- Several layers may describe the same asks; only the most telling one present is read.
           multiIf(framework = 'spark-driver', 3, origin = 'rm', 2, framework = 'amrmclient', 1, 0) AS layer
    FROM _application_records
    ARRAY JOIN multiIf(
        type = 'task_counts', [('ask_pending', 'map', toInt64OrZero(fields['maps'])),
                               ('ask_pending', 'reduce', toInt64OrZero(fields['reduces']))],
        type = 'grant', arrayWithConstant(least(count, 100000), ('grant', toString(name), toInt64(1))),
        [(toString(type), toString(name), count)]) AS entry
    WHERE cluster = {cluster:String}
      AND type IN ('ask', 'ask_size', 'ask_pending', 'ask_cancel', 'task_counts', 'grant', 'am_end')
),
entries AS
(
    SELECT subject, application_id, framework, time, source_id, offset, ref, action, ask, n, memory_mb, vcores, priority,
           container_id, if(number > 0, number, attempt) AS try
    FROM (SELECT *, minIf(layer, action IN ('ask', 'ask_pending')) OVER (PARTITION BY subject) AS best_layer FROM am_entries) AS am
    LEFT JOIN (SELECT application_id, attempt, number FROM rm_attempts) AS rm USING (application_id, attempt)
    WHERE layer = best_layer OR action = 'am_end'
    UNION ALL
    SELECT application_id AS subject, application_id, '', allocated_at, 0,
           toInt64OrZero(splitByChar('_', container_id)[-1]), grant_ref,
           if(is_am, 'rm_am', 'rm_grant'), '', 1, size_mb, size_vcores, NULL, container_id, attempt
    FROM _containers
    WHERE cluster = {cluster:String} AND in_rm_log
      AND application_id IN (SELECT application_id FROM _application_records WHERE cluster = {cluster:String})
),
-- The AM's nth grant is the RM's nth, unless the AM names its containers. Pairing them by order and
-- not by time keeps clock skew between the two hosts out of the ledger.
numbered AS
(
    SELECT *,
           if(max(action = 'grant' AND container_id != '') OVER ledger, container_id,
              toString(row_number() OVER (PARTITION BY subject, try, action ORDER BY time, offset))) AS pair,
           maxIf(time, action = 'grant') OVER ledger AS last_grant_at,
           minIf(time, action IN ('ask', 'ask_pending')) OVER ledger AS first_ask_at,
           -- Asks that the RM may round to one size cannot be told apart. Its step is at most its smallest grant.
           greatest(ifNull(minIf(memory_mb, startsWith(action, 'rm_')) OVER ledger, 1), 1) AS step_mb,
           ifNull(maxIf(vcores, startsWith(action, 'rm_')) OVER ledger, 2) > 1 AS vcores_count
    FROM entries
    WINDOW ledger AS (PARTITION BY subject, try)
),
-- The RM's grants lend their size to the AM's, and stand in for those after the AM's log ends.
paired AS
(
    SELECT subject, application_id, try, framework, source_id, offset, ref, ask, n, priority,
           action = 'rm_grant' AS from_rm,
           if(from_rm, 'grant', action) AS step,
           if(from_rm, greatest(time, first_ask_at), time) AS at,
           if(action = 'grant', coalesce(rm_mb, memory_mb), memory_mb) AS size_mb,
           if(action = 'grant', coalesce(rm_vcores, vcores), vcores) AS size_vcores,
           (ifNull(intDiv(size_mb + step_mb - 1, step_mb), 0), if(vcores_count, ifNull(size_vcores, 0), 0)) AS class
    FROM
    (
        SELECT *, maxIf(memory_mb, action = 'rm_grant') OVER twins AS rm_mb, maxIf(vcores, action = 'rm_grant') OVER twins AS rm_vcores,
               countIf(action = 'grant') OVER twins > 0 AS am_has_it
        FROM numbered
        WINDOW twins AS (PARTITION BY subject, try, pair)
    )
    WHERE action != 'rm_am' AND (action != 'rm_grant' OR (NOT am_has_it AND ifNull(time > last_grant_at, true)))
),
-- Every entry gets an account: the framework's name for the ask, or its size. A grant with no name
-- goes to the largest ask that it satisfies. If some grant fits none, all asks share one account.
accounts AS
(
    SELECT * EXCEPT (own, known, names, guess, blind), if(blind, '', guess) AS account,
           blind AND length(names) > 1 AS mixed
    FROM
    (
        SELECT *, max(guess = '' AND step = 'grant') OVER (PARTITION BY subject, try) AS blind
        FROM
        (
            SELECT *,
                   if(ask != '' OR step IN ('grant', 'am_end'), ask, toString(class)) AS own,
                   arraySort(groupUniqArrayIf((class, own), own != '') OVER (PARTITION BY subject, try)) AS known,
                   arrayDistinct(known.2) AS names,
                   multiIf(own != '', own, length(names) = 1, names[1],
                           arrayLast(k -> k.1.1 > 0 AND k.1 <= class, known).2) AS guess
            FROM paired
        )
    )
),
-- Running sums. A reported count opens a new page of its account.
paged AS
(
    SELECT *,
           row_number() OVER (PARTITION BY subject, try ORDER BY ifNull(toUnixTimestamp64Milli(at), 0), from_rm, source_id, offset, step != 'ask', account) AS position,
           multiIf(step IN ('ask', 'ask_pending'), n, step IN ('grant', 'ask_cancel'), -n, 0) AS change,
           maxIf(at, step = 'am_end') OVER (PARTITION BY subject, try) AS am_ended_at,
           countIf(step = 'am_end') OVER (PARTITION BY subject, try) > 0 AS am_ended,
           -- The size as asked, else as granted.
           if(mixed, NULL, argMax(size_mb, (step != 'grant', ifNull(toUnixTimestamp64Milli(at), 0), offset)) OVER whole) AS account_mb,
           if(mixed, NULL, argMax(size_vcores, (step != 'grant', ifNull(toUnixTimestamp64Milli(at), 0), offset)) OVER whole) AS account_vcores,
           argMax(class, (size_mb IS NOT NULL, step != 'grant', ifNull(toUnixTimestamp64Milli(at), 0), offset)) OVER whole AS account_class
    FROM accounts
    WINDOW whole AS (PARTITION BY subject, try, account)
),
-- A balance never falls below zero: subtracting its lowest point so far is the same as clamping each step.
balances AS
(
    SELECT *, total - least(0, min(total) OVER (PARTITION BY subject, try, account, page ORDER BY position)) AS balance
    FROM
    (
        SELECT *, sum(change) OVER (PARTITION BY subject, try, account, page ORDER BY position) AS total
        FROM
        (
            SELECT *, countIf(step = 'ask_pending') OVER (PARTITION BY subject, try, account ORDER BY position) AS page
            FROM paged
            WHERE step != 'am_end'
        )
    )
),
-- Accounts of one size are served from one line, so they are added up and cut into periods together.
periods AS
(
    SELECT *, countIf(step = 'grant' OR outstanding = 0 OR outstanding = moved) OVER line AS period,
           countIf(step = 'grant') OVER line AS grants_so_far
    FROM
    (
        SELECT *, sum(moved) OVER (PARTITION BY subject, try, size ORDER BY position) AS outstanding
        FROM
        (
            SELECT *, if(account_mb IS NULL, account, toString(account_class)) AS size,
                   balance - lagInFrame(balance) OVER (PARTITION BY subject, try, account ORDER BY position) AS moved
            FROM balances
        )
    )
    WINDOW line AS (PARTITION BY subject, try, size ORDER BY position)
),
stretches AS
(
    SELECT
        subject, try, size, period,
        any(application_id) AS application,
        max(max(framework)) OVER (PARTITION BY subject, try) AS am_framework,
        argMax(if(ask != '' OR NOT startsWith(account, '('), account, ''), (balance > 0, position)) AS ask_name,
        argMax(account_mb, (balance > 0, position)) AS mb,
        argMax(account_vcores, (balance > 0, position)) AS cores,
        argMax(argMax(priority, position), period) OVER so_far AS ask_priority,
        argMax(argMaxIf(ref, position, change > 0), (countIf(change > 0) > 0, period)) OVER so_far AS ask_ref,
        max(max(source_id)) OVER (PARTITION BY subject, try) AS any_source,
        argMax(outstanding, position) AS still_pending,
        max(grants_so_far) AS grants,
        min(at) AS began_at,
        argMin(step, position) AS opened_by,
        any(am_ended_at) AS finished_at,
        any(am_ended) AS finished,
        leadInFrame(began_at) OVER next AS next_at,
        leadInFrame(opened_by) OVER next AS closed_by
    FROM periods
    GROUP BY subject, try, size, period
    WINDOW so_far AS (PARTITION BY subject, try, size ORDER BY period),
           next AS (PARTITION BY subject, try, size ORDER BY period ROWS BETWEEN CURRENT ROW AND 1 FOLLOWING)
),
-- An open wait runs until the application ends, else as far as the RM's run or the AM's log goes.
-- When agents follow both, either could still end it, so it runs on the slower of their clocks.
bounded AS
(
    SELECT s.*, rm.number > 0 AS in_rm_log, closed_by = '' AS last,
           least(rm.gone_at, finished_at, if(rm.run_over AND rm.horizon > began_at, rm.horizon, NULL)) AS stop_at,
           multiIf(NOT in_rm_log, source_last_at,
                   followed AND rm.rm_followed, greatest(began_at, least(rm.horizon, source_last_at)),
                   greatest(rm.horizon, source_last_at)) AS logged_to,
           if(last, coalesce(stop_at, logged_to), least(next_at, stop_at)) AS end_at,
           followed AS am_followed,
           multiIf(closed_by = 'grant', 'granted', NOT last, 'withdrawn', finished OR stop_at IS NOT NULL, 'ended', 'open') AS outcome
    FROM (SELECT *, if(empty(ask_ref), any_source, ask_ref[1]) AS source_id FROM stretches WHERE still_pending > 0) AS s
    LEFT JOIN rm_attempts AS rm ON s.application = rm.application_id AND s.try = rm.attempt
    LEFT JOIN (SELECT source_id, source_last_at, followed FROM _clocks WHERE cluster = {cluster:String}) AS sources
        ON s.source_id = sources.source_id
)
SELECT {waits:String}, subject, try, 'containers', ask_name,
       row_number() OVER (PARTITION BY subject, try ORDER BY size, period), {pass:UInt64}, application, am_framework,
       mb, cores, ask_priority, still_pending, grants, began_at, end_at, outcome, in_rm_log,
       -- MapReduce and Tez log all the time, so for them a log that ends just after a grant shows a busy job.
       outcome = 'open' AND NOT in_rm_log AND NOT am_followed AND NOT (grants > 0 AND am_framework IN ('mapreduce', 'tez')),
       ask_ref
FROM bounded
WHERE outcome = 'open' OR end_at > began_at
