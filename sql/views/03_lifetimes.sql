-- What the RM logged about each application.
CREATE OR REPLACE VIEW _lifetimes AS
SELECT
    cluster, application_id,
    -- An old FairScheduler accepts an application under the queue it named, not the one it got.
    argMaxIf(toString(queue), (type = 'app_summary', time), queue != '') AS queue_name,
    argMaxIf(toString(user), (type = 'app_accepted', time), user != '') AS user_name,
    anyIf(fields['title'], type = 'app_summary') AS title,
    anyIf(fields['final_status'], type = 'app_summary') AS logged_status,
    min(assumeNotNull(time)) AS first_at,
    max(assumeNotNull(time)) AS last_at,
    minIf(time, type = 'app_state' AND state = 'ACCEPTED' AND name = 'SUBMITTED') AS accepted_at,
    minIf(time, type = 'app_state' AND state = 'RUNNING') AS running_at,
    minIf(time, type = 'app_summary' OR (type = 'app_state' AND state NOT IN ('SUBMITTED', 'ACCEPTED', 'RUNNING'))) AS ended_at,
    argMaxIf(toString(state), (time, offset), type IN ('app_state', 'app_summary')) AS last_state
FROM _records
WHERE origin = 'rm' AND application_id != '' AND time IS NOT NULL
GROUP BY cluster, application_id;

-- Each allocated container. Its size and node are spread over several lines, and some releases log neither.
CREATE OR REPLACE VIEW _containers AS
SELECT
    cluster, application_id, attempt, container_id,
    coalesce(minIf(time, grants AND origin = 'rm'), minIf(time, grants)) AS allocated_at,
    minIf(time, type = 'container_released' OR (type = 'container_state' AND state NOT IN ('ALLOCATED', 'RESERVED'))) AS released_at,
    argMaxIf(toString(node_id), origin = 'rm', node_id != '' AND type != 'reservation') AS node,
    argMax(memory_mb, origin = 'rm') AS size_mb,
    argMax(vcores, origin = 'rm') AS size_vcores,
    countIf(type = 'am_container') > 0 OR endsWith(container_id, '_000001') AS is_am
FROM
(
    SELECT *, type IN ('container_assigned', 'am_container', 'grant')
              OR (type = 'container_state' AND state = 'ALLOCATED') AS grants
    FROM _records
    WHERE container_id != ''
)
GROUP BY cluster, application_id, attempt, container_id
HAVING countIf(grants) > 0;
