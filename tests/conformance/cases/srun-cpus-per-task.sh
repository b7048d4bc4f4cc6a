# 24.11's srun inherits the job's --cpus-per-task; 22.05's does not.
cat >job.sh <<'END'
#!/bin/bash
srun -n 1 printenv SLURM_CPUS_ON_NODE SLURM_CPUS_PER_TASK
srun -n 1 -c 1 --cpu-bind=q printenv SLURM_CPUS_ON_NODE SLURM_CPUS_PER_TASK
srun -n 4 true
SLURM_CPUS_PER_TASK=1 srun -n 1 true
SRUN_CPUS_PER_TASK=1 srun -n 1 printenv SLURM_CPUS_ON_NODE
END
t sbatch -n 2 -c 2 job.sh
wait_done 1
t cat slurm-1.out
t sacct -P -o JobID,NTasks,AllocCPUS
