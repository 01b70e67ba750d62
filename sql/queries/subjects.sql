-- What each application and its client logged and what responses show of it.
SELECT *, toInt64(0) AS last
FROM
(
    SELECT subject, source_id, offset, hash, time, type, origin, framework, application_id, attempt, container_id, node_id, queue, user,
           state, name, count, priority, memory_mb, vcores, used_mb, used_vcores, free_mb, free_vcores, fields
    FROM _application_records
    WHERE cluster = {cluster:String}
    UNION ALL
    SELECT application_id, source_id, offset, hash, time, type, origin, framework, application_id, attempt, container_id, node_id, queue, user,
           state, name, count, priority, memory_mb, vcores, used_mb, used_vcores, free_mb, free_vcores, fields
    FROM _records
    WHERE {with_responses:Bool} AND cluster = {cluster:String} AND type IN ('app_snapshot', 'ask_snapshot')
)
ORDER BY subject, ifNull(toUnixTimestamp64Milli(time), 0), source_id, offset, hash
-- One log may have hundreds of thousands of lines. They are sorted on disk, and each thread would hold its own.
SETTINGS max_threads = 1, max_block_size = 16384, max_bytes_before_external_sort = 20000000, max_bytes_ratio_before_external_sort = 0
