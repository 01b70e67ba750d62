<allocations>
<queue name="root">
<queue name="a">
<maxAMShare>0.03</maxAMShare>
</queue>
</queue>
</allocations>
