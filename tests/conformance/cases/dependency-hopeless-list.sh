# Once a list can never be met, its other conditions are no longer looked at.
t sbatch -H --wrap true
t sbatch gate
t sbatch -d afterok:1,2 --wrap true
wait_gate 2
t scancel 1
wait_reason 3 DependencyNeverSatisfied
release
wait_done 2
t squeue -h -o '%i %R %E'
t sbatch -d expand:2 --wrap true
t sbatch -H --wrap true
