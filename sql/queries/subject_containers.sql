-- Each container that the RM allocated to an application of subjects.sql, in the order of that, and with the columns of container_changes.sql.
SELECT ifNull(toUnixTimestamp64Milli(allocated_at), 0) AS at, grant_ref[1] AS line_source, grant_ref[2] AS place, grant_ref[3] AS line_hash,
       false AS ended, true AS allocated, toBool(is_am) AS for_am,
       application_id AS application, attempt AS try, container_id AS container, node AS a_node, ifNull(size_mb, -1) AS mb, ifNull(size_vcores, -1) AS cores, size_other
FROM _containers
WHERE cluster = {cluster:String} AND in_rm_log AND application_id IN
(
    SELECT application_id FROM event_log
    WHERE cluster = {cluster:String} AND (origin IN ('am', 'client') OR type IN ('ask_pending', 'app_snapshot'))
)
ORDER BY application, at, line_source, place, line_hash
-- One application may have hundreds of thousands, and each thread would fold them for itself.
SETTINGS max_threads = 1, max_bytes_before_external_group_by = 40000000
