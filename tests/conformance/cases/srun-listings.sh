# How a job that srun made, and its step, look to the other commands.
srun -J live -N 2 -t 5 -p debug --mem=100 --comment=note ./gate >out 2>&1 &
wait_gate 1
wait_sacct 1.0 RUNNING
t squeue -h -o '%i %j %T %D %C %l %m %o %k'
t squeue -h -s -o '%i %j %N %l'
t job_fields 1 BatchFlag Command NumTasks MinMemoryNode StdOut Requeue
release
wait
wait_done 1
t cat out
t sacct -P -o JobID,JobName,NNodes,NTasks,ReqMem,AllocTRES,Timelimit,State,SubmitLine
