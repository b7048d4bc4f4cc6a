# Steps share a job's CPUs only with --exact or --overlap; otherwise the second must wait.
t sbatch -n 2 gate
wait_gate 1
srun --jobid=1 -n 1 --exact -J first ./gate step >/dev/null 2>&1 &
wait_sacct 1.0 RUNNING
t srun --jobid=1 -I -n 1 echo whole
t srun --jobid=1 -I -n 2 --exact echo two
t srun --jobid=1 -I -n 1 --exact printenv SLURM_CPUS_ON_NODE
t srun --jobid=1 -I -n 2 --overlap echo overlap
release step
wait
release
wait_done 1
t sacct -P -o JobID,JobName,NTasks,AllocCPUS,AllocTRES,State
