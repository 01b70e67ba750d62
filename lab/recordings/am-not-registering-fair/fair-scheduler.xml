<allocations>
</allocations>
