-- The users and hosts that records name, for --redact.
SELECT DISTINCT user, node_id, fields['host'] AS host
FROM event_log
WHERE cluster = {cluster:String} AND (user != '' OR node_id != '' OR host != '')
