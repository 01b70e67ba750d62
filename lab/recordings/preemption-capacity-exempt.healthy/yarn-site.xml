<configuration>
<property><name>yarn.resourcemanager.monitor.capacity.preemption.max_wait_before_kill</name><value>100</value></property>
<property><name>yarn.resourcemanager.monitor.capacity.preemption.monitoring_interval</name><value>100</value></property>
<property><name>yarn.resourcemanager.monitor.capacity.preemption.natural_termination_factor</name><value>1</value></property>
<property><name>yarn.resourcemanager.monitor.capacity.preemption.total_preemption_per_round</name><value>1</value></property>
<property><name>yarn.resourcemanager.scheduler.class</name><value>org.apache.hadoop.yarn.server.resourcemanager.scheduler.capacity.CapacityScheduler</value></property>
<property><name>yarn.resourcemanager.scheduler.monitor.enable</name><value>true</value></property>
</configuration>
