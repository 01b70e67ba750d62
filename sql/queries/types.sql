-- Which kinds of record there are at all. Grouping by hashes, which come from the dictionaries, is several times as fast.
SELECT DISTINCT toString(a_type) AS type, toString(an_origin) AS origin, if(type = 'diagnostic', toString(a_state), '') AS reason
FROM
(
    SELECT any(type) AS a_type, any(origin) AS an_origin, any(state) AS a_state
    FROM event_log
    WHERE cluster = {cluster:String}
    GROUP BY cityHash64(type), cityHash64(origin), cityHash64(state)
)
