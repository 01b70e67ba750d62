<allocations>
<defaultFairSharePreemptionThreshold>0.5</defaultFairSharePreemptionThreshold>
<defaultFairSharePreemptionTimeout>1</defaultFairSharePreemptionTimeout>
<defaultMinSharePreemptionTimeout>1</defaultMinSharePreemptionTimeout>
<defaultQueueSchedulingPolicy>fair</defaultQueueSchedulingPolicy>
<queue name="root">
<queue name="team1">
<minResources>20000 mb,2vcores</minResources>
<queue name="aa">
<weight>1</weight>
</queue>
</queue>
<queue name="team2">
<minResources>20000 mb,2vcores</minResources>
<queue name="aa">
<weight>1</weight>
</queue>
</queue>
</queue>
</allocations>
