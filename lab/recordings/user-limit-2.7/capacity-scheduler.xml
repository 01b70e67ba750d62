<configuration>
<property><name>yarn.scheduler.capacity.root.b.capacity</name><value>50</value></property>
<property><name>yarn.scheduler.capacity.root.d.a.capacity</name><value>30</value></property>
<property><name>yarn.scheduler.capacity.root.d.c.capacity</name><value>70</value></property>
<property><name>yarn.scheduler.capacity.root.d.capacity</name><value>50</value></property>
<property><name>yarn.scheduler.capacity.root.d.queues</name><value>a,c</value></property>
<property><name>yarn.scheduler.capacity.root.queues</name><value>d,b</value></property>
</configuration>
