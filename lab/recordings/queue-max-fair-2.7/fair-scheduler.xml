<allocations>
<queue name="root">
<queue name="a">
<maxResources>20480 mb,100 vcores</maxResources>
</queue>
</queue>
</allocations>
