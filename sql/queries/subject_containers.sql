-- The lines on which the RM allocated containers to the applications of subjects.sql, in the order of that, and with the columns of container_changes.sql.
SELECT ifNull(toUnixTimestamp64Milli(time), 0) AS at, source_id AS line_source, toUInt64(offset) AS place, hash AS line_hash,
       false AS ended, true AS allocated, CAST(type = 'am_container', 'Bool') AS for_am,
       application_id AS application, attempt AS try, container_id AS container, node_id AS a_node,
       ifNull(memory_mb, -1) AS mb, ifNull(vcores, -1) AS cores, fields['size_other'] AS size_other
FROM _records
WHERE cluster = {cluster:String} AND origin = 'rm' AND container_id != ''
  AND (type IN ('container_assigned', 'am_container') OR (type = 'container_state' AND state = 'ALLOCATED'))
  AND application_id IN
  (
      SELECT application_id FROM event_log
      WHERE cluster = {cluster:String} AND (origin IN ('am', 'client') OR type IN ('ask_pending', 'app_snapshot'))
  )
ORDER BY application, at, line_source, place, line_hash
SETTINGS max_threads = 1, max_block_size = 16384, max_bytes_before_external_sort = 20000000, max_bytes_ratio_before_external_sort = 0 -- as in subjects.sql
