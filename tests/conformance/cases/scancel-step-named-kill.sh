# A signal that is named goes straight to the step's nodes, so nobody is on record as having cancelled it.
t sbatch --wrap 'srun ./gate; echo "srun gave $?"'
wait_gate 1
t scancel -s KILL 1.7
t scancel --ctld -s KILL 1.7
t scancel --ctld -s USR1 1.7
t scancel -s KILL 1.0
wait_done 1
t cat slurm-1.out
t sacct -P -o JobID,State,ExitCode
