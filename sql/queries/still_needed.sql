-- What retention must spare although it is old: applications that are still in the scheduler or have
-- newer records, and the logs in which they speak for themselves.
WITH needed AS
(
    SELECT application_id FROM _lifetimes
    LEFT JOIN (SELECT cluster, max(started_at) AS run_start FROM _run_starts GROUP BY cluster) AS runs USING (cluster)
    WHERE ended_at IS NULL AND last_at >= run_start
    UNION DISTINCT
    SELECT application_id FROM _records WHERE application_id != '' GROUP BY application_id
    HAVING min(ingested_at) < fromUnixTimestamp64Milli({cutoff:Int64}) AND max(ingested_at) >= fromUnixTimestamp64Milli({cutoff:Int64})
)
SELECT
    (SELECT groupArray(application_id) FROM needed) AS applications,
    (SELECT groupUniqArray(source_id) FROM _application_records WHERE origin != 'rm' AND application_id IN needed) AS sources
