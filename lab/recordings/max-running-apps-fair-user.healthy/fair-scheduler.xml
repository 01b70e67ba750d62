<allocations>
<userMaxAppsDefault>2</userMaxAppsDefault>
</allocations>
