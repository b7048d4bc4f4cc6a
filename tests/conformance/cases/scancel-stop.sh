# SIGSTOP shows as a state of its own, and a suspended job can be cancelled.
t sbatch gate
t sbatch gate
wait_gate 1 2
t scancel -s STOP 1
wait_state 1 STOPPED
t scancel -s CONT 1
wait_state 1 RUNNING
t scontrol suspend 2
wait_sacct 2 SUSPENDED
t scancel -t SUSPENDED
wait_done 2
t sacct -X -n -P -o JobID,State
