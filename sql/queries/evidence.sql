-- The text of the records that findings cite.
SELECT ref, path, line, time, text
FROM _records
WHERE cluster = {cluster:String}
  AND (source_id, offset) IN (SELECT source, at FROM system.one ARRAY JOIN {sources:Array(UInt64)} AS source, {offsets:Array(Int64)} AS at)
