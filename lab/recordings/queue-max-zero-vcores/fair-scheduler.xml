<allocations>
<queueMaxResourcesDefault>40000 mb,0vcores</queueMaxResourcesDefault>
</allocations>
