-- Which kinds of record there are at all.
SELECT DISTINCT toString(type) AS type, toString(origin) AS origin, if(type = 'diagnostic', toString(state), '') AS reason
FROM (SELECT type, origin, state FROM event_log WHERE cluster = {cluster:String} GROUP BY type, origin, state)
