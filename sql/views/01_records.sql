-- Views whose names begin with an underscore serve the others and may change in any release.

-- Every stored record, once.
CREATE OR REPLACE VIEW _records AS
SELECT *, [source_id, toUInt64(offset), hash] AS ref
FROM event_log FINAL
WHERE NOT dropped;

-- What applications say about themselves, with the application and attempt filled in. Most such lines
-- name neither, and take them from the nearest earlier line of their file that does, else a later one.
-- A client sizes its AM before it is given an id, so those lines look ahead first.
-- The last windows hold a whole file at once, so of the lines that name an attempt they are given one.
CREATE OR REPLACE VIEW _application_records AS
SELECT
    * EXCEPT (application_id, attempt, owner),
    if(said.application_id = '', splitByChar(' ', owner)[1], said.application_id) AS application_id,
    if(said.application_id = '', toUInt32OrZero(splitByChar(' ', owner)[2]), said.attempt) AS attempt,
    if(application_id = '', concat('source ', hex(source_id)), application_id) AS subject
FROM _records AS said
LEFT JOIN
(
    SELECT
        cluster, source_id, offset, hash,
        coalesce(
            if(origin = 'client' AND type IN ('am_size', 'register_response', 'cluster_size'), later, earlier), later, earlier,
            -- A file that was renamed while it was shipped has its start under another path.
            if(uniqExactIf(application_id, application_id != '') OVER (PARTITION BY cluster, source_id) = 1, max(named) OVER (PARTITION BY cluster, source_id), NULL), ''
        ) AS owner
    FROM
    (
        SELECT
            cluster, source_id, offset, hash, origin, type, application_id,
            if(application_id = '', NULL, concat(application_id, ' ', toString(attempt))) AS named,
            last_value(named) OVER (PARTITION BY cluster, source_id, path ORDER BY offset) AS earlier,
            last_value(named) OVER (PARTITION BY cluster, source_id, path ORDER BY offset DESC) AS later
        FROM _records
        WHERE origin IN ('am', 'client') OR (origin = 'rm' AND type IN ('ask_pending', 'headroom'))
        LIMIT 1 BY cluster, source_id, named, if(named IS NULL, offset, 0), if(named IS NULL, hash, 0)
    )
) AS owners USING (cluster, source_id, offset, hash)
WHERE origin IN ('am', 'client') OR (origin = 'rm' AND type IN ('ask_pending', 'headroom'));
