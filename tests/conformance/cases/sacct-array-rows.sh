# Ids of an array's rows while some tasks run, some wait and some are cancelled.
t sbatch -a 0-5%2 -o 'out-%A-%a-%x' gate
wait_gate 2 3
wait_sacct 1_1.batch RUNNING
wait_sacct 1_0.batch RUNNING
wait_until prints '1_[2-5%2]|Unknown' only '\[' sacct -X -n -P -j 1 -o JobID,Eligible
t sacct -P -j 1 -o JobID,JobIDRaw,State,Reason,Eligible,Timelimit
t sacct -X -n -P -o JobID
t sacct -n -P -j 1_1.batch -o JobID
t sacct -n -P -j 3 -o JobID
t sacct -X -n -P -j 1_0,1_4 -o JobID
t sacct -X -n -P -j 1 --array -o JobID,JobIDRaw
t sacct -X -n -P -j 1 --expand-patterns -o StdOut
t scancel 1
wait_until prints "CANCELLED by $UID" sacct -X -n -P -j 1 -o State
t sacct -X -P -j 1 -o JobID,JobIDRaw,State,ExitCode,Start,NodeList
