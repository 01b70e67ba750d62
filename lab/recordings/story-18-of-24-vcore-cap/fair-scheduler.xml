<allocations>
<queue name="root">
<queue name="etl">
<maxResources>1990656 mb,76 vcores</maxResources>
</queue>
</queue>
</allocations>
