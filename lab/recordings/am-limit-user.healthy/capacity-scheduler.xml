<configuration>
<property><name>yarn.scheduler.capacity.maximum-am-resource-percent</name><value>0.5</value></property>
<property><name>yarn.scheduler.capacity.root.a.capacity</name><value>10</value></property>
<property><name>yarn.scheduler.capacity.root.b.capacity</name><value>90</value></property>
<property><name>yarn.scheduler.capacity.root.queues</name><value>a,b</value></property>
</configuration>
