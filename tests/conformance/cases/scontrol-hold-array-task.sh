# Holding and cancelling single tasks of a waiting array, and releasing it by name.
t sbatch -J sweep -b now+1hour -a 1-5 --wrap true
t scontrol hold 1_2 1_4
t scancel 1_5
t only '^JobId|JobState' scontrol show job 1_2
t scontrol update JobId=1 StartTime=now
wait_sacct 1_1 COMPLETED
wait_sacct 1_3 COMPLETED
wait_until prints PENDING squeue -h -o %T
t squeue -h -r -S i -o '%i %r'
t scontrol release name=sweep
wait_done 1
t squeue -h -t all -S i -o '%i %A %T'
