<allocations>
<queue name="root">
<queue name="a">
<maxRunningApps>2</maxRunningApps>
</queue>
</queue>
</allocations>
