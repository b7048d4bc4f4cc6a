# cluster: by-core
# Steps take whole cores too, and no more of their threads than the job may use.
cat >step <<'SCRIPT'
#!/bin/bash
echo "srun $*: $(srun "$@" sh -c 'echo $SLURM_NTASKS $SLURM_CPUS_ON_NODE $SLURM_CPU_BIND' 2>&1 | uniq)"
SCRIPT
chmod +x step
inside='./step -n2; ./step -n3; ./step --exact; ./step --threads-per-core=1 -n2; ./step --threads-per-core=3' given -n1
inside='./step; ./step -n5; ./step -n1 --exact; ./step --threads-per-core=2' given --threads-per-core=1 -n4
inside='./step -n1 -c3; ./step -n3 -c1 --hint=nomultithread; ./step -n3 -c1 --ntasks-per-core=1' given -n10
t ./step -c1
t ./step --hint=nomultithread -c2
t ./step -B 2:2
wait_done 1 2 3 4 5 6
t sacct -P -o JobID,NTasks,AllocTRES
