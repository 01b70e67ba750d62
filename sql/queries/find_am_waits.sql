-- Waits for the AM's container, from the RM's log: from acceptance, or from a later attempt being
-- scheduled, until the container is granted, the attempt or application ends, or the run does.
INSERT INTO wait_log (cluster, subject, attempt, kind, ask, pass, application_id, pending, since, until, outcome, in_rm_log, ref)
SELECT
    cluster, application_id, number, 'am', 'AM', {pass:UInt64}, application_id, 1, scheduled_at,
    greatest(scheduled_at, coalesce(least(served_at, gone_at), horizon)),
    multiIf(served_at <= coalesce(gone_at, served_at), 'granted', gone_at IS NOT NULL OR run_over, 'ended', 'open'),
    true, scheduled_ref
FROM
(
    SELECT *, least(placed_at, if(running_at >= scheduled_at, running_at, NULL)) AS served_at,
           least(done_at, ended_at) AS gone_at
    FROM (SELECT * FROM _attempts WHERE cluster = {cluster:String} AND scheduled_at IS NOT NULL) AS attempts
    INNER JOIN (SELECT * FROM _lifetimes WHERE cluster = {cluster:String}) AS lifetimes USING (cluster, application_id)
)
