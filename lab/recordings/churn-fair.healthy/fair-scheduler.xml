<allocations>
<defaultFairSharePreemptionThreshold>1.0</defaultFairSharePreemptionThreshold>
<defaultFairSharePreemptionTimeout>0</defaultFairSharePreemptionTimeout>
<queue name="root">
<queue name="a">
<weight>1</weight>
</queue>
<queue name="b">
<weight>4</weight>
</queue>
</queue>
</allocations>
