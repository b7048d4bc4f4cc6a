# Jobs that end without nodes, and windows that lie ahead.
t sbatch --begin=2050-01-01 --wrap true
t sbatch -p debug -t 60 --comment=why --wrap true
t sbatch --mem=100G --wrap true
t sbatch -d afterok:1 --wrap true
wait_sacct 1 PENDING
wait_sacct 2 PENDING
wait_sacct 4 PENDING
t sacct -P -j 1,2,3,4 -o JobID,State,ExitCode,Eligible,Start,End,Timelimit,NNodes,AllocCPUS,ReqMem,Flags
t sacct -n -P -o JobID
t sacct -n -P -o JobID -s PD
t sacct -n -P -o JobID -E 2051-01-01
t sacct -n -P -o JobID -s PD -S 2050-06-01
t sacct -n -P -o JobID,State,Start,End,Elapsed -T -j 1,2 -S 2049-01-01 -E 2051-01-01
t scancel 4 2 1
wait_done 1 2 4
t sacct -P -j 1,2,4 -o JobID,State,Eligible,Start,End,Comment,Timelimit,Flags
t sacct -n -P -o JobID
t sacct -n -P -o JobID -s CA -S now-1hour -E now
t sacct -n -P -o JobID,State,Start,End,Elapsed -T -j 1,2
