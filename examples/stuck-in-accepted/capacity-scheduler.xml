<configuration>
<property><name>yarn.scheduler.capacity.root.queues</name><value>prod,adhoc</value></property>
<property><name>yarn.scheduler.capacity.root.prod.capacity</name><value>95</value></property>
<property><name>yarn.scheduler.capacity.root.adhoc.capacity</name><value>5</value></property>
<property><name>yarn.scheduler.capacity.root.adhoc.maximum-capacity</name><value>80</value></property>
<property><name>yarn.scheduler.capacity.root.adhoc.user-limit-factor</name><value>2</value></property>
</configuration>
