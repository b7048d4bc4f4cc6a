# A job tries its partitions in the order in which it names them.
t sbatch gate
t sbatch -H -p debug,batch -t 10 gate
t sbatch -H -p batch,debug -t 10 gate
t sbatch -p debug,batch -t 60 gate
t sbatch -p debug,nope gate
t scontrol release 2 3
wait_gate 1 2 3 4
t squeue -S i -o '%i %P %T %l'
