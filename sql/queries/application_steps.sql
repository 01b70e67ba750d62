-- What the RM logged about each attempt, folded: the first and last time of each kind of line, and how many there were.
-- Only a change of state is ever cited. The lines whose details matter are in application_details.sql.
WITH type IN ('app_state', 'attempt_state') AS is_cited
SELECT any(application_id) AS application, any(attempt) AS try, any(type) AS a_type, any(state) AS a_state, anyIf(name, is_cited) AS a_name,
       any(queue) AS a_queue, any(user) AS a_user, min(at) AS first, max(at) AS last, toInt64(count()) AS lines,
       argMinIf(source_id, at, is_cited) AS first_source, toUInt64(argMinIf(offset, at, is_cited)) AS first_offset, argMinIf(hash, at, is_cited) AS first_hash
FROM _records
WHERE cluster = {cluster:String} AND origin = 'rm' AND application_id != '' AND time IS NOT NULL
  AND type NOT IN {detailed:Array(String)} AND (assumeNotNull(toUnixTimestamp64Milli(time)) AS at) > 0
GROUP BY cityHash64(cityHash64(application_id), attempt, cityHash64(type), cityHash64(state), cityHash64(queue), cityHash64(user), name = 'SUBMITTED')
SETTINGS max_bytes_before_external_group_by = 100000000 -- some thousands of applications; more spill to disk
