# Rows of steps, and of a job that srun made.
t srun -N 2 -J alone --mem=100 true
t sbatch -N 2 -n 4 --wrap 'srun true; srun -N 1 -n 1 --exact -J "a \"b\"" /bin/true; srun -m cyclic true; srun -m plane=2 true; srun -N 2 -n 2 -m block --mem=10 sh -c "exit 130"'
wait_done 1 2
t sacct -P -o JobID,JobName,State,ExitCode,DerivedExitCode,NNodes,NTasks,NCPUS,AllocTRES,NodeList,Layout
t sacct -P -o JobID,Flags,SubmitLine,Timelimit,ConsumedEnergy,ReqCPUFreqGov
t sacct -n -P -j 2.1,2.3,1 -o JobID
t sacct -n -P -j 2.1,2 -o JobID
t sacct -n -P --name=true -o JobID
t sacct -n -P -s F -S now-1hour -E now -o JobID
t sacct -n -P -N node2 -j 2 -o JobID
t sacct -X -n -P -j 1 -o StdIn,StdOut,StdErr
