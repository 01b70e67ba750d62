-- One row per log that an agent follows.
CREATE OR REPLACE VIEW sources
(
    cluster      String COMMENT 'The YARN cluster, as named by --cluster',
    agent        String COMMENT 'The host that the agent runs on',
    source       String COMMENT 'The path of the log',
    caught_up_at DateTime64(3, 'UTC') COMMENT 'The last time at which all of it had been sent. It stops advancing if the agent dies.'
) AS
SELECT cluster, agent, path AS source, max(time) AS caught_up_at
FROM heartbeat_log
GROUP BY cluster, agent, path;

-- One row per Kafka message, or line in one, that could not be read.
CREATE OR REPLACE VIEW dead_letters
(
    cluster   String COMMENT 'The cluster that the message names, else the one the consumer was given',
    topic     String COMMENT 'The Kafka topic',
    partition Int32 COMMENT 'The partition',
    offset    Int64 COMMENT 'The offset of the message',
    reason    String COMMENT 'Why it could not be read',
    message   String COMMENT 'The message as it came; empty where only a line of it was unreadable',
    time      DateTime64(3, 'UTC') COMMENT 'When it was consumed'
) AS
SELECT cluster, topic, partition, offset, reason, message, ingested_at AS time
FROM reject_log FINAL
WHERE missing = 0;

-- One row per range of messages that Kafka deleted before they were consumed.
CREATE OR REPLACE VIEW gaps
(
    cluster      String COMMENT 'The cluster that the consumer was given; the messages may have been of any',
    topic        String COMMENT 'The Kafka topic',
    partition    Int32 COMMENT 'The partition',
    first_offset Int64 COMMENT 'The first offset that is missing',
    messages     Int64 COMMENT 'How many are missing',
    time         DateTime64(3, 'UTC') COMMENT 'When the gap was found'
) AS
SELECT cluster, topic, partition, offset AS first_offset, missing AS messages, ingested_at AS time
FROM reject_log FINAL
WHERE missing > 0;
