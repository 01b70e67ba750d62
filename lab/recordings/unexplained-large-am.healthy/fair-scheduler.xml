<allocations>
<queue name="root">
<queue name="a">
<maxAMShare>0.5</maxAMShare>
<maxResources>8192 mb,100 vcores</maxResources>
</queue>
</queue>
</allocations>
