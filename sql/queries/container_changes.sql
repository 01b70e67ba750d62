-- The lines about the containers of some applications in a span, in log order. They are most of a busy log, so they have few columns.
-- Folding them to one for each container would take ClickHouse three times as long as handing them over does.
WITH
    type IN ('container_assigned', 'am_container') OR (type = 'container_state' AND state = 'ALLOCATED') AS allocates,
    type = 'container_released' OR (type = 'container_state' AND state NOT IN ('ALLOCATED', 'RESERVED')) AS releases
SELECT toUnixTimestamp64Milli(assumeNotNull(time)) AS at, source_id AS line_source, toUInt64(offset) AS place, hash AS line_hash,
       CAST(releases, 'Bool') AS ended, CAST(allocates, 'Bool') AS allocated, CAST(type = 'am_container', 'Bool') AS for_am,
       application_id AS application, attempt AS try, container_id AS container, node_id AS a_node,
       ifNull(memory_mb, -1) AS mb, ifNull(vcores, -1) AS cores, fields['size_other'] AS size_other
FROM _records
WHERE cluster = {cluster:String} AND time >= fromUnixTimestamp64Milli({entered:Int64}, 'UTC') AND time <= fromUnixTimestamp64Milli({until:Int64}, 'UTC')
  AND application_id IN (SELECT arrayJoin({applications:Array(String)})) AND container_id != ''
  AND (allocates OR releases OR (origin != 'rm' AND type != 'diagnostic'))
ORDER BY at, line_source, place, line_hash
