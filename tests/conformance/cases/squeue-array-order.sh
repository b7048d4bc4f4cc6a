# The order of an array's tasks, and how pending ones that have their own record are folded back.
t sbatch -a 1-6%3 gate
wait_gate 2 3 4
wait_until prints JobArrayTaskLimit squeue -h -t PD -o %r
t squeue -h -S i -o '%i %A %t %r'
t squeue -h -r -S i -o '%i %A %K'
t squeue -h -r -S -i -o %i
t squeue -h -r -t PD -o %i
t squeue -h -j 1_5,1_2,1_4 -S i -o %i
t squeue -h -j 3 -o %i
t squeue -h -j 1_5 -o '%i %A %F %K'
t sbatch -H -a 0-5 --wrap true
t scontrol update JobId=5_2 Comment=apart
t squeue -h -j 5 -S i -o '%i %A %r %k'
t scontrol update JobId=5_3 JobName=other
t scontrol update JobId=5_4 StartTime=2050-01-01
t scontrol release 5_4
wait_until prints BeginTime squeue -h -r -j 5_4 -o %r
t squeue -h -j 5 -S i -o '%i %A %r %j'
t squeue -h -j 5 -o '%i'
t squeue -h -t PD -o '%i'
t squeue -h -j 5 -r -o '%i %A'
t squeue -h -j 5 -r -S i -o '%i %A'
t squeue -h -j 5_2,5_1 -o '%i %A'
t squeue -h -j 5 --array-unique -S i -o '%i %r'
