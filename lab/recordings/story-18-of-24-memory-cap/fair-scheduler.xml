<allocations>
<queue name="root">
<queue name="etl">
<maxResources>1126400 mb,384 vcores</maxResources>
</queue>
</queue>
</allocations>
