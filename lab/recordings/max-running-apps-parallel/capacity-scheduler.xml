<configuration>
<property><name>yarn.scheduler.capacity.root.default.capacity</name><value>100</value></property>
<property><name>yarn.scheduler.capacity.root.default.max-parallel-apps</name><value>1</value></property>
<property><name>yarn.scheduler.capacity.root.queues</name><value>default</value></property>
</configuration>
