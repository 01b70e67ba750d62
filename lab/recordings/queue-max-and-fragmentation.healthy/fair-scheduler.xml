<allocations>
<queue name="root">
<queue name="a">
<maxResources>65536 mb,100 vcores</maxResources>
</queue>
</queue>
</allocations>
