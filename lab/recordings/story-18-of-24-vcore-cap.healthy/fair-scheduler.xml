<allocations>
<queue name="root">
<queue name="etl">
<maxResources>1990656 mb,98 vcores</maxResources>
</queue>
</queue>
</allocations>
