<configuration>
<property><name>yarn.scheduler.capacity.root.default.capacity</name><value>100</value></property>
<property><name>yarn.scheduler.capacity.root.default.maximum-applications</name><value>2</value></property>
<property><name>yarn.scheduler.capacity.root.queues</name><value>default</value></property>
</configuration>
