-- How much there was to look at.
SELECT
    uniqExactIf(cityHash64(application_id), application_id != '') AS applications,
    uniqExactIf(cityHash64(application_id), origin = 'rm' AND type IN ('app_state', 'attempt_state') AND time IS NULL) AS untimed,
    uniqExactIf(cityHash64(container_id), container_id != '' AND (state = 'ALLOCATED' OR type IN ('grant', 'container_assigned'))) AS containers,
    uniqExactIf(cityHash64(node_id), type IN ('node_registered', 'node_snapshot')) AS nodes,
    countIf(type = 'setting') AS settings,
    countIf(origin != 'marker') AS events,
    uniqExactIf(cityHash64(path), origin != 'marker') AS files,
    ifNull(toUnixTimestamp64Milli(minIf(time, type != 'document')), 0) AS first,
    ifNull(toUnixTimestamp64Milli(maxIf(time, type != 'document')), 0) AS last
FROM _records
WHERE cluster = {cluster:String}
