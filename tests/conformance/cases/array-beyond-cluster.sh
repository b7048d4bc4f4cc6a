# Tasks that find no room wait in one row; a dependency on a task that is then cancelled counts as met.
t sbatch -a 1-7 --exclusive gate
wait_gate 2 3 4 5
wait_reason 1_7 Resources
t squeue -h -S i -o '%i %A %t %R'
t sbatch -d afterok:1_6:1_2 gate
wait_reason 6 Dependency
t scancel 1_6
wait_until prints 'afterok:1_2(unfulfilled)' squeue -h -j 6 -o %E
t squeue -h -t PD -S i -o '%i %r %E'
