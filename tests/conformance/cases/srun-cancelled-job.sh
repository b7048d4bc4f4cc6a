# Cancelling a job kills its step too, and a script's end kills the steps that it left running.
t sbatch --wrap 'srun ./gate'
wait_gate 1
t scancel 1
wait_done 1
t sorted only '\*\*\*' cat slurm-1.out
t sbatch --wrap 'srun ./gate & until [ -e go ]; do sleep 0.1; done; exit 3'
wait_gate 2
touch go
wait_done 2
wait_until grep -q 'task 0' slurm-2.out
t sort slurm-2.out
t sacct -P -o JobID,State,ExitCode
