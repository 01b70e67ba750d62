-- Which kinds of record there are at all.
SELECT toString(type) AS type, toString(origin) AS origin
FROM (SELECT type, origin FROM event_log WHERE cluster = {cluster:String} GROUP BY type, origin)
