<configuration>
<property><name>yarn.scheduler.capacity.root.main.capacity</name><value>99</value></property>
<property><name>yarn.scheduler.capacity.root.q4.capacity</name><value>1</value></property>
<property><name>yarn.scheduler.capacity.root.q4.maximum-am-resource-percent</name><value>0.2</value></property>
<property><name>yarn.scheduler.capacity.root.q4.maximum-capacity</name><value>90</value></property>
<property><name>yarn.scheduler.capacity.root.q4.user-limit-factor</name><value>3</value></property>
<property><name>yarn.scheduler.capacity.root.queues</name><value>main,q4</value></property>
</configuration>
