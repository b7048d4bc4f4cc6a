# A suspended job's steps are suspended with it, and --state finds it afterwards.
t sbatch gate
wait_gate 1
wait_sacct 1.batch RUNNING
t scontrol suspend 1
wait_sacct 1 SUSPENDED
t sacct -P -o JobID,State
t sacct -X -n -P -o JobID -s S
t sacct -X -n -P -o JobID -s R
t scontrol resume 1
wait_sacct 1 RUNNING
t sacct -P -o JobID,State
release
wait_done 1
t sacct -X -n -P -o JobID,State -s S -S now-1hour -E now
t sacct -X -n -P -o JobID,State -s R -S now-1hour -E now
