# cluster: extern-step
# The extern step spans the job's nodes, and is COMPLETED however the job ends.
t sbatch -N 2 -n 3 --wrap 'srun -n 1 true; exit 3'
t sbatch gate
wait_done 1
wait_gate 2
wait_sacct 2.batch RUNNING
wait_sacct 2.extern RUNNING
t sacct -P -o JobID,JobName,State,ExitCode,NNodes,NTasks,AllocCPUS,AllocTRES,NodeList,Layout,ReqCPUFreq,ConsumedEnergy
t sacct -n -P -j 1.extern -o JobID,JobIDRaw
t scancel 2
wait_done 2
t sacct -j 2
t sacct -n -P -j 2 -o JobID,State,ExitCode,DerivedExitCode
