<allocations>
<queue name="root">
<queue name="a">
<weight>1</weight>
</queue>
<queue name="b">
<weight>1</weight>
</queue>
</queue>
</allocations>
