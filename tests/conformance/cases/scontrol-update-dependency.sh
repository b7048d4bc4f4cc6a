# Replacing and clearing a dependency, and ones that cannot be.
t sbatch -H --wrap true
t sbatch -d afterok:1 --wrap true
t sbatch -d afterany:2 --wrap true
t scontrol update JobId=1 Dependency=afterany:3
t scontrol update JobId=1 Dependency=afterany:1
t scontrol update JobId=3 Dependency=afternotok:1
t squeue -h -S i -o '%i %E'
t scontrol update JobId=2 Dependency=
wait_done 2
t squeue -h -S i -o '%i %E'
