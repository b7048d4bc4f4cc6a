# A suspended job keeps its memory and gives up its CPUs.
t sbatch -c 2 gate
t sbatch -c 4 gate
wait_gate 1
wait_gate 2
t scontrol suspend 1 2
wait_state 1 SUSPENDED
wait_state 2 SUSPENDED
t sinfo -h -N -p batch -o '%N %t %C'
t sinfo -h -N -p batch -O 'NodeList:|,StateCompact:|,AllocMem:'
t sinfo -h -n node1 -p batch -o '%t %C'
t sinfo -h -p batch -t idle -o %N
t node_fields node1 State CPUAlloc AllocMem
t node_fields node2 State CPUAlloc AllocMem
t scontrol resume 1 2
release
