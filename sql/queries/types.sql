-- Which kinds of record there are at all. Planning a query costs more than running it on a small
-- input, so those that could find nothing are left out.
SELECT DISTINCT toString(type) AS type
FROM event_log
WHERE cluster = {cluster:String}
