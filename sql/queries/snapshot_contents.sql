-- All that some replies hold.
SELECT *, application_id AS subject
FROM _records
WHERE cluster = {cluster:String} AND source_id IN {sources:Array(UInt64)} AND origin = 'rest' AND type != 'snapshot'
ORDER BY source_id, offset
