-- Whose waits a pass left open: the applications, and the logs that name none.
SELECT groupUniqArrayIf(application_id, application_id != '') AS applications, groupUniqArrayIf(ref[1], application_id = '') AS logs
FROM wait_log FINAL
WHERE cluster = {cluster:String} AND pass >= {pass:UInt64} AND outcome = 'open'
