# Which nodes successive steps get, and how tasks are spread over them.
cat >job.sh <<'END'
#!/bin/bash
show() { echo "$*: $(srun "$@" sh -c 'echo $SLURM_PROCID@$SLURMD_NODENAME' 2>&1 | sort | paste -sd ' ')"; }
show -N 1 -n 1; show -N 1 -n 1; show -N 2 -n 2; show -N 2 -n 2; show -n 1; show -N 1 -n 1
show -m cyclic; show -m plane=2 -n 5; show -O -n 8; show -N 1 -n 1 -w node3; show -N 2 -n 3 -x node2
show -N 4; show -N 1 -n 3; show -N 1 -n 1 -w node4; show -N 1 -n 2 -r 2
END
t sbatch -N 3 --ntasks-per-node=2 job.sh
wait_done 1
t cat slurm-1.out
t sacct -P -o JobID,NNodes,NTasks,AllocCPUS,NodeList
