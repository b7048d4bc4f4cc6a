# A held job's conditions are looked at only once it is released.
t sbatch --wrap 'exit 1'
wait_done 1
t sbatch -H -d afterok:1 gate
t sbatch -H -d afterany:1 --wrap true
t squeue -h -S i -o '%i %r %E'
t scontrol release 2 3
wait_done 3
wait_reason 2 DependencyNeverSatisfied
t squeue -h -S i -o '%i %r %E'
