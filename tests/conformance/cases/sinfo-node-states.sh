# The words, counts and order of nodes that are busy, drained, failing or down.
t sbatch -w node1 -c 4 gate
t sbatch -w node2 gate
wait_gate 1 2
t scontrol update NodeName='node[2-3]' State=DRAIN Reason=repair
t scontrol update NodeName=node4 State=DOWN Reason='a reason of more than twenty bytes'
t sinfo
t sinfo -s
t sinfo -h -N -p batch -O NodeList:6,StateCompact:6,StateLong:10,StateComplete:17,NodeAIOT:8,CPUsState:8,AllocMem:5,User:
t sinfo -R -S N -o '%20E %U %t %N'
t sinfo -h -o '%C %F'
for states in alloc mix idle down drain drained draining 'idle&drain' DOWN,Idle; do t sinfo -h -t "$states" -o %N; done
t scontrol update NodeName=node1 State=FAIL Reason=failing
t sinfo -h -p batch -o '%t %T %F %N'
t sinfo -h -R -S E -o '%E|%N'
