<allocations>
<queueMaxResourcesDefault>40000 mb,40vcores</queueMaxResourcesDefault>
</allocations>
