# Steps across components: their ranks, and what ends them.
# cluster: backfill
patience=60
cat >job.sh <<'END'
#!/bin/bash
#SBATCH -N 1 -n 1 --mem-per-cpu=100
#SBATCH hetjob
#SBATCH -N 2 -n 4 --mem-per-cpu=200
try() { echo "--- $*"; "$@" 2>&1 | sort; echo "exit ${PIPESTATUS[0]}"; }
env | grep _HET_GROUP_1 | sort
where='echo $SLURM_JOB_ID $SLURM_STEP_ID $SLURM_PROCID/$SLURM_NTASKS $SLURMD_NODENAME $SLURM_JOB_NODELIST'
try srun sh -c "$where"
try srun --het-group=1 sh -c "$where"
try srun --het-group=0,1 -l sh -c "$where"
try srun -c 1 sh -c "$where" : -N 1 -n 1 -c 2 sh -c "$where"
srun --het-group=0 ./gate a &
sleep 2
srun --het-group=1 ./gate a
wait
srun ./gate : ./gate >/dev/null 2>/dev/null
echo "exit $?"
./gate
END
t sbatch job.sh
wait_sacct 1+1.5 RUNNING
t sorted squeue -h -s -o '%i|%N'
t sorted squeue -h -s -j 1 -o %i
release a
wait_sacct 1+1.6 RUNNING
sleep 1
t scancel 1.6
wait_until prints 1.batch squeue -h -s -o %i
release
wait_done 1
t cat slurm-1.out
printf '#!/bin/sh\necho "$@"\n' >echo.sh
t sbatch -W -o plain.out echo.sh one : two
t cat plain.out
t sacct -j 1 -P -o JobID,State,ExitCode,NodeList,NTasks
