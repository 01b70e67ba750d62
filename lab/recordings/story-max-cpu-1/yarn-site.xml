<configuration>
<property><name>yarn.resourcemanager.scheduler.class</name><value>org.apache.hadoop.yarn.server.resourcemanager.scheduler.fifo.FifoScheduler</value></property>
<property><name>yarn.scheduler.maximum-allocation-mb</name><value>16384</value></property>
<property><name>yarn.scheduler.maximum-allocation-vcores</name><value>16</value></property>
<property><name>yarn.scheduler.minimum-allocation-mb</name><value>256</value></property>
</configuration>
