# What can still be changed once a job runs, and what accounting then says.
t sbatch -t 10 -J before gate
wait_gate 1
wait_sacct 1 RUNNING
t scontrol update JobId=1 TimeLimit+=20 Comment=note JobName=after Requeue=0
t scontrol update job 1 TimeLimit=-5
t scontrol update JobId=1 NumCPUs=2
t scontrol update JobId=1 StdOut=elsewhere
t squeue -h -o '%j %l %k'
t scontrol requeue 1
t scontrol notify 1 time is up
wait_until grep up slurm-1.out
release
wait_done 1
t cat slurm-1.out
t sacct -X -n -P -o JobName,Timelimit,Comment,State
