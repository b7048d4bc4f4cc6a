# A job that has ended can be requeued while the controller remembers it.
t sbatch --wrap 'exit 3'
wait_done 1
sleep 1  # accounting tells runs apart by their submit times
t scontrol requeue Incomplete 1
t job_fields 1 JobState
t scontrol requeue 1
wait_reason 1 BeginTime
t job_fields 1 JobState Restarts ExitCode NodeList BatchHost
t scontrol requeue 1
wait_sacct 1 PENDING
t scancel 1
wait_done 1
t sacct -D -n -P -j 1 -o JobID,State,ExitCode
