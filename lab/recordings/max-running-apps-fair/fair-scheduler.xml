<allocations>
<queue name="root">
<queue name="a">
<maxRunningApps>1</maxRunningApps>
</queue>
</queue>
</allocations>
