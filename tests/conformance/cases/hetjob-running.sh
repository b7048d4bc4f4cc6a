# A heterogeneous job's script, its variables, and its steps.
# cluster: backfill
# No recording on 26.05, whose srun refuses a step across components of which only the first has --cpus-per-task.
patience=90
mask_show_job
mask 's/(_TIME|_HOST|_PORT|_PID|_SLUID|_CLUSTER|_UID|_GID|_GROUP|_PORTS)=.*/\1=#/' 's/(SrcHost:Pid=).*/\1#/'
cat >show <<'END'
#!/bin/sh
[ "$SLURM_PROCID" = "$1" ] || exit 0
env | grep -E '^SLURM' | grep -v -E '^SLURM_(CONF|RLIMIT)' | sort
END
cat >brief <<'END'
#!/bin/sh
echo "$* job=$SLURM_JOB_ID step=$SLURM_STEP_ID rank=$SLURM_PROCID/$SLURM_NTASKS on $SLURMD_NODENAME=$SLURM_NODEID/$SLURM_NNODES cpus=$SLURM_CPUS_ON_NODE"
END
chmod +x show brief
cat >job.sh <<'END'
#!/bin/bash
#SBATCH -J het -n 1 -c 2 --mem=100 -w node1
#SBATCH hetjob
#SBATCH -N 2 --ntasks-per-node=2 -w node[2-3] -t 20
try() { echo "--- $*"; "$@" 2>&1 | sort; echo "exit ${PIPESTATUS[0]}"; }
./show 0
try srun ./brief
try srun --het-group=1 ./brief
try srun --het-group=0,1 -l ./brief
try srun ./brief a : -n 2 ./brief b
try srun --het-group=1 -n 2 ./brief a : --het-group=0 ./brief b
try srun -n 1 : -n 2 ./brief c
try srun --het-group=2 ./brief
try srun --het-group=x ./brief
try srun ./brief : ./brief : ./brief
try srun --het-group=0 ./brief : --het-group=0 ./brief
try srun true : -N 1 -n 1 sh -c 'exit 3'
try srun --het-group=1 ./show 1
try srun --het-group=0-1 ./show 2
try srun --het-group=0-1 -o 'task-%j-%J-%s-%t' true
srun ./gate : ./gate
exit 2
END
t sbatch job.sh
wait_gate 1
sleep 1
t squeue -o '%i|%A|%j|%T|%N|%C|%l|%B'
t squeue -s -o '%i|%j|%N'
t squeue -s -j 2 -o '%i'
t scontrol show job 2
t only StepId scontrol show step
release
wait_until prints '' squeue -h -o %i
wait_done 1
t cat slurm-1.out
t ls
t squeue -h -t all -O JobID:4,State:11,Reason:20,exit_code:6
t sacct -P -o JobID,JobIDRaw,JobName,State,ExitCode,DerivedExitCode,NodeList,AllocCPUS,NTasks
t sacct -n -P -j 1+1.1 -o JobID
