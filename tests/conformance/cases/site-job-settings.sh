# cluster: campus-strict
# The cluster's defaults for requeueing, appending, failed tasks and dependencies, and its limit on arrays.
t only '^(JobRequeue|JobFileAppend|KillOnBadExit|OverTimeLimit|EnforcePartLimits|DependencyParameters|(Def|Max)Mem\w+|ClusterName) ' scontrol show config
t sbatch -W -o out --wrap 'echo one'
t sbatch -W -o out --requeue --wrap 'echo two'
t cat out
t sbatch -W -o out --open-mode truncate --wrap 'echo three; exit 1'
t srun -o out echo four
t cat out
job_fields 1 Requeue
job_fields 2 Requeue
t sbatch -d afterok:3 gate
wait_state 5 CANCELLED
job_fields 5 JobState Reason
t sbatch -d afterok:3 --kill-on-invalid-dep no gate
wait_reason 6 DependencyNeverSatisfied
timeout 20 srun -n 2 --mem 100 sh -c '[ $SLURM_PROCID = 0 ] || exec sleep 60; sleep 1; exit 3' 2>/dev/null
(($? != 124)) && echo 'the other task was killed'
t sbatch -H -a 1-6 gate
t sbatch -H -a 10-50:10 gate
