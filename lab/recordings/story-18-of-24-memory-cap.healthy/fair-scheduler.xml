<allocations>
<queue name="root">
<queue name="etl">
<maxResources>1476608 mb,384 vcores</maxResources>
</queue>
</queue>
</allocations>
