# cluster: campus
# RequeueExit, KillWait, priority tiers, MaxArraySize and MaxJobCount.
t sbatch --wrap 'exit 85'
t sbatch --wrap 'exit 86'
t sbatch --wrap 'exit 90'
t sbatch --no-requeue --wrap 'exit 88'
wait_reason 1 BeginTime
wait_state 2 FAILED
wait_until prints '1' squeue -h -t all -j 3 -O RestartCnt:
settle 4
for id in 1 2 3 4; do job_fields $id JobState Reason Restarts ExitCode Priority | sed -E 's/Priority=[1-9][0-9]*/Priority=N/'; done
has_ended() { sacct -nDXP -j $1 -o State | grep -qE 'REQUEUED|FAILED'; }
for id in 1 2 3 4; do wait_until has_ended $id; done
t sacct -D -X -P -o JobID,State,ExitCode
t srun sh -c 'exit 85'
scancel 1 3 4 5 2>/dev/null
t sbatch --wrap 'trap "" TERM; ./gate'
wait_gate 6
scancel 6
patience=15 wait_done 6
t sacct -X -P -j 6 -o JobID,State,ExitCode

t sbatch -p low -c 16 gate first
wait_gate 7
t sbatch -p low -c 16 gate
t sbatch -p high -c 16 --nice=1000 gate
wait_reason 9 Resources
settle 8
t squeue -o '%i %P %T %r'
release first
wait_gate 9
settle 8
t squeue -o '%i %P %T %r'
scancel 8 9
wait_done 9

t sbatch -H -a 51 gate
t sbatch -H -a 1-49 gate
t timeout 1.5 sbatch -H -a 1-3 gate
t sbatch -H gate
t timeout 1.5 sbatch -H gate
t timeout 1.5 srun true
t timeout 1.5 sbatch --test-only gate
