# Singletons of one name go in turn, and a name that differs in case is another name.
t sbatch -J nightly -d singleton gate a
wait_gate 1
t sbatch -J nightly -d singleton gate b
t sbatch -J nightly -d singleton,afterany:1 gate c
t sbatch -J Nightly -d singleton gate d
wait_gate 4
wait_reason 2,3 Dependency
t squeue -h -S i -o '%i %t %E'
release a
wait_gate 2
wait_done 1
t squeue -h -S i -o '%i %t %E'
