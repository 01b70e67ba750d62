<allocations>
<userMaxAppsDefault>1</userMaxAppsDefault>
</allocations>
