<configuration>
<property><name>yarn.scheduler.capacity.root.a.capacity</name><value>20</value></property>
<property><name>yarn.scheduler.capacity.root.a.user-limit-factor</name><value>5</value></property>
<property><name>yarn.scheduler.capacity.root.b.capacity</name><value>80</value></property>
<property><name>yarn.scheduler.capacity.root.queues</name><value>a,b</value></property>
</configuration>
