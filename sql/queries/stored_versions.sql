-- What is stored for one stretch of a source, so that parsing it again can outrank it.
SELECT offset, hash, max(version) AS latest
FROM event_log
WHERE cluster = {cluster:String} AND source_id = {source:UInt64} AND offset >= {from:Int64} AND offset < {to:Int64}
  AND type != 'document'
GROUP BY offset, hash
