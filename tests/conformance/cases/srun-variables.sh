# What a step's tasks are told, in a job and in srun's own.
cat >show <<'END'
#!/bin/sh
[ "$SLURM_PROCID" = "$1" ] || exit 0
env | grep -E '^SLURM_(STEP_(ID|NODELIST|NUM|TASKS)|N(NODES|TASKS|PROCS|ODEID)|JOB_(NAME|NUM|NODELIST|CPUS_PER_NODE=)|GTIDS|LOCALID|CPUS_|TASKS_PER|MEM_PER|DISTRIBUTION|LABELIO)' | sort
END
chmod +x show
t sbatch -N 2 -n 6 -J outer --mem-per-cpu=100 --wrap 'srun ./show 5; echo; srun -N 1 -n 1 -J inner ./show 0'
wait_done 1
t cat slurm-1.out
t srun -N 2 --ntasks-per-node=2 -c 2 -l ./show 3
