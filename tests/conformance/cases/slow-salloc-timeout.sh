# A time limit takes the job away. The command runs on unless --kill-command was given.
patience=150
salloc -t 1 -J plain ./gate >plain.out 2>&1 &
plain=$!
wait_gate 1
salloc -t 1 -K -J killed sleep 200 >killed.out 2>&1 &
killed=$!
wait_state 2 RUNNING
t salloc -t 1 --no-shell
wait_state 1 TIMEOUT; wait_state 2 TIMEOUT; wait_state 3 TIMEOUT
sleep 1
release
wait "$plain"; echo "exit $?"
wait "$killed"; echo "exit $?"
t cat plain.out killed.out
wait_sacct 3 TIMEOUT
t sacct -P -o JobID,JobName,State,ExitCode
