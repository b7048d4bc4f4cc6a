# scancel --signal reaches steps and not the script, and srun passes its own signals on.
cat >task <<'END'
#!/bin/bash
trap 'echo "task got USR1"; exit 4' USR1
./gate >/dev/null &
while :; do sleep 0.1 & wait $!; done 2>/dev/null
END
chmod +x task
t sbatch --wrap 'srun ./task; echo "srun gave $?"'
wait_gate 1
t scancel -s USR1 1
wait_done 1
t sort slurm-1.out
srun ./gate >out 2>&1 &
wait_gate 2
kill -TERM $!
wait $!
echo "srun gave $?"
wait_done 2
t sort out
t sacct -P -o JobID,State,ExitCode
