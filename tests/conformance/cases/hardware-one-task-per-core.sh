# cluster: one-task-per-core
given -n3
given -c3
given -n14
given --ntasks-per-core=2 -n3
given --hint=multithread -n4
given --mem=30G
inside='srun --mem=2G true' given --mem=1G
for id in 8 9 10 11; do t sbatch --mem=20000 gate; wait_gate $id; done
t squeue -S i -o '%i %t %C %m %N'
t node_fields a1 CPUAlloc AllocMem AllocTRES
release
