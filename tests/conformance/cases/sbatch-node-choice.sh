# A small job goes to the fullest node that has room; a named node draws in its neighbours.
t sbatch -w node3 -c 3 gate
wait_gate 1
t sbatch gate
wait_gate 2
t sbatch -c 2 gate
wait_gate 3
t sbatch -w node2 -N 2 gate
wait_gate 4
t sbatch -n 7 gate
wait_gate 5
t squeue -h -S i -o '%i %C %N'
