-- The last time that all of a cluster's waits were found.
SELECT max(pass) AS pass FROM pass_log WHERE cluster = {cluster:String} AND output = 'waits'
