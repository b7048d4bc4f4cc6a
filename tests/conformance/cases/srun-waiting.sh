# An srun that must wait for its job, and one that may not.
t sbatch -N 4 --exclusive gate
wait_gate 1
t srun -I true
srun -J late echo ran >late 2>&1 &
wait_reason 3 Resources
t squeue -h -j 3 -o '%i %j %T %o'
srun -J doomed true >doomed 2>&1 &
doomed=$!
wait_until grep -q queued doomed
t scancel 4
t wait $doomed >/dev/null
release
wait
wait_done 1 2 3 4
t cat late
t sacct -X -P -o JobID,JobName,State,ExitCode
t srun --jobid=1 true
t srun --jobid=99 true
