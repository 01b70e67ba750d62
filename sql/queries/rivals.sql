-- The stored rows that incoming lines may have to displace or give way to. Ordinarily those are the
-- rows of unfinished lines, and rows where an unfinished line is coming; when parsing anew, all in range.
SELECT cluster, source_id, offset, hash, version, unfinished, if(offset IN {unfinished:Array(Int64)}, text, '') AS said
FROM event_log
WHERE cluster IN {clusters:Array(String)} AND source_id IN {sources:Array(UInt64)}
  AND offset BETWEEN {from:Int64} AND {to:Int64} AND type != 'document'
  AND ({all:Bool} OR unfinished > 0 OR offset IN {unfinished:Array(Int64)})
  AND offset BETWEEN transform(source_id, {sources:Array(UInt64)}, {froms:Array(Int64)}, toInt64(0))
                 AND transform(source_id, {sources:Array(UInt64)}, {tos:Array(Int64)}, toInt64(0))
