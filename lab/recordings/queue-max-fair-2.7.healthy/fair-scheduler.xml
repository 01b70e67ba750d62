<allocations>
<queue name="root">
<queue name="a">
<maxResources>50176 mb,100 vcores</maxResources>
</queue>
</queue>
</allocations>
