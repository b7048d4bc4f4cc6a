# Filters see every attempt, and the latest that passes them is shown.
t sbatch gate
wait_gate 1
wait_sacct 1.batch RUNNING
sleep 1
t scontrol requeue 1
wait_sacct 1 PENDING
t sacct -D -P -j 1 -o JobID,State,ExitCode,Start,End,Eligible,NodeList,Timelimit,Flags,AllocTRES,Partition
t sacct -X -n -P -o JobID,State
t sacct -X -n -P -o JobID,State -s RQ -S now-1hour -E now
t sacct -X -n -P -o JobID,State -j 1 -N node1
t sacct -D -X -n -P -j 1 -o Restarts
t scancel 1
wait_sacct 1 CANCELLED
t sacct -D -X -P -j 1 -o JobID,State,ExitCode,Start,End,NodeList
t sacct -X -n -P -o JobID,State
