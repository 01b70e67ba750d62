<allocations>
<queue name="root">
<queue name="a">
<maxAMShare>0.1</maxAMShare>
</queue>
</queue>
</allocations>
