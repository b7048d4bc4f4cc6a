# In an ordinary job, the parts of `srun A : B` take nodes in turn and share one step number.
mask 's/(_TIME|_HOST|_PORT|_PID|_SLUID|_CLUSTER|_UID|_GID|_GROUP|_PORTS)=.*/\1=#/'
patience=60
cat >job.sh <<'END'
#!/bin/bash
try() { echo "--- $*"; "$@" 2>&1 | sort; echo "exit ${PIPESTATUS[0]}"; }
where='echo $SLURM_STEP_ID $SLURM_PROCID/$SLURM_NTASKS $SLURMD_NODENAME'
try srun -l -N 1 -n 1 sh -c "$where" : -N 2 -n 3 sh -c "$where"
try srun -n 1 sh -c "$where" : -n 2 sh -c "$where"
try srun -n 1 true : -n 1 sh -c 'exit 3'
try srun -N 1 -n 1 true : -N 1 -n 2 sh -c '[ $SLURM_PROCID != 2 ] || env | grep ^SLURM | grep -v -e RLIMIT -e CONF'
try srun -N 2 -n 2 true : -N 2 -n 2 true
srun -N 1 -n 1 ./gate : -N 1 -n 1 ./gate
END
t sbatch -N 3 --ntasks-per-node=2 job.sh
wait_gate 1
sleep 1
t squeue -s -o '%i|%j|%N'
t sstat -a -n -P -o JobID -j 1
release
wait_done 1
t cat slurm-1.out
t sacct -P -o JobID,JobIDRaw,JobName,State,ExitCode,NodeList,NTasks
