<configuration>
<property><name>yarn.resourcemanager.scheduler.class</name><value>org.apache.hadoop.yarn.server.resourcemanager.scheduler.capacity.CapacityScheduler</value></property>
<property><name>yarn.scheduler.maximum-allocation-mb</name><value>12288</value></property>
</configuration>
