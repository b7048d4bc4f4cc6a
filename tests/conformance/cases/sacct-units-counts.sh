# Of the counts, --units applies only to ReqNodes.
t sbatch -N 2 --wrap true
t sbatch -H --wrap true
wait_done 1
wait_sacct 2 PENDING
t sacct -P -j 1,2 --units=K -o JobID,NNodes,AllocNodes,ReqNodes,NCPUS,ReqCPUS,NTasks,ConsumedEnergy,AllocTRES
