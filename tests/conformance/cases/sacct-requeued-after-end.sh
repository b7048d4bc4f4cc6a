# A job that had failed waits with no exit code in accounting, until it ends again.
t sbatch --wrap 'exit 3'
wait_done 1
t scontrol requeuehold 1
wait_sacct 1 PENDING
t sacct -D -X -n -P -j 1 -o JobID,State,ExitCode
t scancel 1
wait_sacct 1 CANCELLED
t sacct -D -X -n -P -j 1 -o JobID,State,ExitCode
