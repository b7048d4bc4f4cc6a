# A script that requeues itself into a hold, and runs on when it is released.
t sbatch --open-mode=append -e /dev/null --wrap 'echo "run ${SLURM_RESTART_COUNT:-0}"; [ "$SLURM_RESTART_COUNT" ] && exit; sleep 1; scontrol requeuehold State=SpecialExit $SLURM_JOB_ID; ./gate'
wait_state 1 SPECIAL_EXIT
t squeue -h -o '%t %r'
t job_fields 1 JobState Reason Restarts Priority
sleep 2  # a node refuses a job that it revoked within the same second
t scontrol update JobId=1 StartTime=now
t scontrol release 1
wait_done 1
t cat slurm-1.out
t sacct -D -X -n -P -j 1 -o State
