# Draining a node that runs a job, and downing one that is drained.
t sbatch -w node1 -c 2 gate
wait_gate 1
t scontrol update nodename=node1,node2 state=drain reason='firmware update'
t node_fields node1 State CPUAlloc AllocMem AllocTRES
t sbatch -w node2 --wrap true
wait_until prints PENDING sacct -n -P -j 2 -o State
t scontrol update nodename=node2 state=down reason=dead
t node_fields node2 State
t sinfo -h -N -p debug -o '%N %T %E'
t scontrol update nodename=node2 state=resume
wait_done 2
release
wait_done 1
wait_until prints State=IDLE+DRAIN node_fields node1 State
t only Reason scontrol show node node1
