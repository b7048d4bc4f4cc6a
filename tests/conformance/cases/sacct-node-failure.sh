# A job that loses its node, and the node's event.
t sbatch --no-requeue -N 2 gate
wait_gate 1
wait_sacct 1.batch RUNNING
t scontrol update nodename=node2 state=down reason=broken
wait_done 1
t sacct -X -P -o JobID,State,ExitCode,NodeList,AllocTRES,Reason
t sacct -X -n -P -o FailedNode
t sacct -X -n -P -o JobID -s NF -S now-1hour -E now
wait_until prints node2 sacctmgr -n -P show event event=node format=NodeName
t sacctmgr -P show event nodes=node[1-2] format=Cluster,NodeName,State,StateRaw,Reason,User,TRES,Event
