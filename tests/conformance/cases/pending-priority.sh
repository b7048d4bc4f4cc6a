# --nice and --priority decide who goes first; a job for two partitions takes the one with room.
t sbatch -p debug -N 2 --exclusive gate a
wait_gate 1
t sbatch -p debug -N 2 --exclusive --nice=100 -J nice gate
t sbatch -p debug -N 2 --exclusive --priority=TOP -J top gate
t sbatch -p debug,batch -t 5 -J either gate
wait_gate 4
release a
wait_gate 3
wait_reason 2 Resources
t squeue -h -S i -o '%i %j %P %t %R'
