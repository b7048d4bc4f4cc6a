# cluster: no-accounting
# With no database to ask, 24.11 keeps any QOS name, and tells the job of none.
t sbatch -H -q normal gate
t sbatch -H gate
t sbatch -q high --wrap 'echo "[$SLURM_JOB_QOS]"'
wait_state 3 COMPLETED
t squeue -t all -S i -o '%i %q %a'
t cat slurm-3.out
t sbatch -M all gate
