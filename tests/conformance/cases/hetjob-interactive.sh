# srun and salloc ask for heterogeneous jobs of their own.
# cluster: backfill
mask 's/(_TIME|_HOST|_PORT|_PID|_SLUID|_CLUSTER|_UID|_GID|_GROUP|_PORTS)=.*/\1=#/'
mask '/has been revoked/d'  # whether it comes before salloc has gone is a race
cat >show <<'END'
#!/bin/sh
[ "$SLURM_PROCID" = "$1" ] || exit 0
env | grep -E '^SLURM' | grep -v -E '^SLURM_(CONF|RLIMIT)' | sort
END
chmod +x show
t sorted srun -l -n 1 echo a : -n 2 echo b
t srun -n 1 -J one true : -n 1 sh -c 'exit 4'
t srun -n 1 --mem=100 : -n 2 -c 2 ./show 1
t salloc -n 1 -J both : -N 2 -n 3 --mem=100 ./show
t sorted salloc -n 1 : -n 2 srun -l --het-group=0,1 printenv SLURM_JOB_ID
t salloc -n 1 : -n 1 false
t salloc --no-shell -n 1 : -n 1
t srun --jobid=13 --het-group=1 printenv SLURM_JOB_ID
t srun --jobid=14 printenv SLURM_JOB_ID
t scancel 13
t salloc -Q srun --het-group=1 true
t salloc -Q srun --het-group=0 true
wait_until prints '' squeue -h -o %i
wait_done 16
t sacct -P -o JobID,JobName,State,ExitCode,NodeList,AllocCPUS
t srun --het-group=1 true
t srun -n 1 true : -p nowhere true
t salloc -n 1 : -p nowhere true
t srun -n 1 true : -n 1
t srun --test-only -n 1 : -N 1 -n 2 true
