# What salloc's command is told, and what srun then tells its tasks.
mask 's/(_TIME|_HOST|_PORT|_PID|_SLUID|_CLUSTER|_UID|_GID|_GROUP)=.*/\1=#/'
cat >show <<'END'
#!/bin/sh
env | grep -E '^(SLURM|SALLOC|SRUN|HYDRA|I_MPI|OMPI|PRTE)' | grep -v -E '^SLURM_(CONF|RLIMIT)' | sort
END
chmod +x show
./show >before
t salloc -Q ./show
salloc -Q ./show >plain
news() { "$@" | grep -vxFf plain | grep -vE '_(JOB_?ID|TIME|SLUID)='; }
t news salloc -Q -N 2 -n 3 -c 2 -J mine --mem=100 -t 5 -p debug ./show
t news salloc -Q -N 2 --ntasks-per-node=2 --mem-per-cpu=50 -m cyclic ./show
t news salloc -Q -n 6 -O --ntasks-per-core=1 --threads-per-core=1 --ntasks-per-socket=1 ./show
t news salloc -Q --exclusive -c 2 --mem-bind=local --profile=task --acctg-freq=task=5 --network=x ./show
t news salloc -Q -n 4 -N 2 -m plane=2 --hint=nomultithread --cpu-freq=high -d afterany:1 ./show
t news salloc -Q --mem=0 -k --wckey=key -M fake ./show
t news salloc -Q -n 3 -w node2,node1,node2 -m arbitrary ./show
SALLOC_PARTITION=debug SALLOC_TIMELIMIT=3 SALLOC_MEM_PER_NODE=200 SBATCH_JOB_NAME=no SLURM_NTASKS=3 t news salloc -Q ./show
t salloc -Q -c 2 --mem-per-cpu=100 -J outer srun ./show
t salloc -Q srun ./show
