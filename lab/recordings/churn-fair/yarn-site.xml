<configuration>
<property><name>yarn.resourcemanager.scheduler.class</name><value>org.apache.hadoop.yarn.server.resourcemanager.scheduler.fair.FairScheduler</value></property>
<property><name>yarn.scheduler.fair.preemption</name><value>true</value></property>
<property><name>yarn.scheduler.fair.waitTimeBeforeKill</name><value>100</value></property>
<property><name>yarn.scheduler.fair.waitTimeBeforeNextStarvationCheck</name><value>300</value></property>
</configuration>
