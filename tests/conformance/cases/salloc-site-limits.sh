# salloc and heterogeneous jobs under a site's defaults and limits.
# cluster: campus
mask '/has been revoked/d'  # a race
t salloc -Q --mem-per-cpu=6000 sh -c 'echo $SLURM_MEM_PER_CPU $SLURM_CPUS_PER_TASK. $SLURM_JOB_CPUS_PER_NODE $SLURM_TASKS_PER_NODE; srun echo ran'
t salloc -Q -n 3 sh -c 'echo $SLURM_JOB_PARTITION $SLURM_MEM_PER_CPU. $SLURM_JOB_CPUS_PER_NODE $SLURM_TASKS_PER_NODE; squeue -h -o "%l %m"'
t salloc -Q sh -c 'exit 85'
wait_sacct 3 FAILED
t sbatch -H -w "$(sinfo -h -N -o %N | head -1)" : --mem-per-cpu=6000 --wrap true
t sbatch -H --mem-per-cpu=6000 --wrap true
t sbatch -H -n 2 --mem-per-cpu=6000 --wrap true
t squeue -h -S i -o '%i|%P|%l|%m|%C|%x'
