<allocations>
<queue name="root">
<queue name="a">
<maxResources>33792 mb,100 vcores</maxResources>
</queue>
</queue>
</allocations>
