-- Whether there is a log of the RM, and one of an AM or client. Repeats do no harm, so it skips FINAL.
SELECT uniqExact(origin = 'rm') AS sides
FROM event_log
WHERE cluster = {cluster:String} AND origin IN ('rm', 'am', 'client')
