-- Waits that the RM's log shows by itself. One for the AM's container runs from acceptance, or from a
-- later attempt being scheduled, until it is granted. One for registration runs from then on, if the
-- AM never registers. Either ends when the attempt, the application or the run does.
INSERT INTO wait_log (cluster, subject, attempt, kind, ask, pass, application_id, pending, since, until, outcome, in_rm_log, ref)
SELECT
    {waits:String}, application_id, number, wait.1, 'AM', {pass:UInt64}, application_id, 1, wait.2,
    greatest(wait.2, coalesce(least(wait.3, gone_at), horizon)),
    multiIf(wait.3 <= coalesce(gone_at, wait.3), 'granted', gone_at IS NOT NULL OR run_over, 'ended', 'open'),
    true, scheduled_ref
FROM
(
    SELECT *, if(running_at >= scheduled_at, running_at, NULL) AS ran_at, least(done_at, ended_at) AS gone_at,
           indexOf({starts:Array(Int64)}, roundDown(last_logged, {starts:Array(Int64)})) AS run, -- the last that mentions it
           fromUnixTimestamp64Milli({lasts:Array(Int64)}[run], 'UTC') AS horizon, {ended:Array(Bool)}[run] AS run_over
    FROM _attempts
    WHERE cluster = {cluster:String} AND scheduled_at IS NOT NULL
)
ARRAY JOIN [('am', scheduled_at, least(placed_at, ran_at)), ('registration', placed_at, registered_at)] AS wait
WHERE wait.1 = 'am' OR (placed_at IS NOT NULL AND registered_at IS NULL AND (ran_at IS NULL OR ran_at > gone_at))
