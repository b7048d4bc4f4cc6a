# Changing what a waiting job asks for, and running it.
t sbatch -H --wrap 'echo $SLURM_JOB_PARTITION $SLURM_JOB_NODELIST $SLURM_JOB_CPUS_PER_NODE $SLURM_MEM_PER_NODE'
t scontrol update JobId=1 Partition=debug
t job_fields 1 Partition TimeLimit
t scontrol update JobId=1 NumNodes=2 NumTasks=2 MinMemoryNode=300 Name=changed StdOut=result.%j
t job_fields 1 NumCPUs NumTasks MinMemoryNode StdOut StdErr
t scontrol release 1
wait_done 1
t cat result.1
t sacct -X -n -P -o JobName,Partition,Timelimit,NNodes,ReqMem
