<configuration>
<property><name>yarn.resourcemanager.scheduler.class</name><value>org.apache.hadoop.yarn.server.resourcemanager.scheduler.fair.FairScheduler</value></property>
<property><name>yarn.scheduler.fair.waitTimeBeforeKill</name><value>200</value></property>
<property><name>yarn.scheduler.fair.waitTimeBeforeNextStarvationCheck</name><value>500</value></property>
<property><name>yarn.scheduler.maximum-allocation-vcores</name><value>9</value></property>
</configuration>
