<configuration>
<property><name>yarn.resourcemanager.scheduler.class</name><value>org.apache.hadoop.yarn.server.resourcemanager.scheduler.fair.FairScheduler</value></property>
<property><name>yarn.scheduler.maximum-allocation-mb</name><value>102400</value></property>
<property><name>yarn.scheduler.maximum-allocation-vcores</name><value>32</value></property>
</configuration>
