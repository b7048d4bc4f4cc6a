# A partition that is down queues jobs, and one that is drained refuses them.
t scontrol update PartitionName=debug State=DOWN MaxTime=1:00:00 DefaultTime=15
t sbatch -p debug --wrap true
wait_reason 1 PartitionDown
t squeue -h -o '%T %r %l'
t scontrol update PartitionName=debug State=DRAIN
t sbatch -p debug --wrap true
wait_done 1
t sinfo -h -p debug -o '%P %a %l %L'
t scontrol create PartitionName=extra 'Nodes=node[3-4]' MaxNodes=1 Default=YES
t sinfo -h -o '%P %N %s'
t sbatch -N 2 --wrap true
t squeue -h -o '%P %T'
t scontrol delete PartitionName=extra
