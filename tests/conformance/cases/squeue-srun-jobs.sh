# Jobs that srun made, which have no batch script.
srun -n 2 -J inter -t 5 ./gate >/dev/null 2>&1 &
wait_gate 1
srun -H -N 2 -o out true >/dev/null 2>&1 &
wait_state 2 PENDING
t squeue -S i -o '%i|%j|%o|%B|%D|%C|%R|%l|%Z'
t squeue -S i -O 'batchflag:|,stdout:|,stderr:|,stdin:|,requeue:|,numtasks:|,command:'
t squeue -s -o '%i|%j|%A|%l|%N'
t scancel 2
release
wait
