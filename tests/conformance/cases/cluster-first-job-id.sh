# cluster: first-job-id
t sbatch --wrap 'echo $SLURM_JOB_ID'
wait_done 1000
t cat slurm-1000.out
t sacct -P -o JobID,State
