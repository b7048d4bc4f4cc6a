# Heterogeneous jobs, salloc and sstat where every job has an extern step.
# cluster: extern-backfill
mask '/has been revoked|Waiting for resource/d'  # races
t sbatch -n 1 : -n 2 --wrap 'srun ./gate : ./gate'
wait_gate 1000
wait_sacct 1000+1.0 RUNNING
t sorted squeue -h -s -o '%i'
for id in 1000 1001 1000+1 1000.extern 1001.0; do t sstat -a -n -P -o JobID,NTasks -j "$id"; done
release
wait_done 1000
t salloc -N 2 srun true
wait_done 1002
t salloc --no-shell
wait_sacct 1003.extern RUNNING
t sstat -n -P -o JobID -j 1003
t sstat -a -n -P -o JobID,NTasks -j 1003
t scancel 1003
wait_done 1002 1003
t sacct -P -o JobID,JobIDRaw,JobName,State,ExitCode,NNodes
t only '^Jobs (sub|sta|com|can|fai)' sdiag
t only 'backfilled' sdiag
