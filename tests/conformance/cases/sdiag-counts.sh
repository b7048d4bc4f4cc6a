# sdiag's layout, its totals of jobs, and its counts of the requests that commands send.
mask 's/[A-Z][a-z]{2} [A-Z][a-z]{2} [0-9 ]{2} [0-9:]{8} [0-9]{4} \([0-9]+\)/DATE/' 's/ave_time:.*/ave_time:#/'
mask '/cycle|thread|Agent|queue|Latency/s/: *[0-9]+/: #/'
mask "s/^\t$USER +\( +$UID\)/\tUSER/"
t sbatch gate
wait_gate 1
t sdiag --reset
t sh -c 'sdiag | grep -v -E "Mean|per minute|^Jobs (pen|run)"'
t sbatch -H -a 1-5 gate
t sbatch --wrap 'exit 3'
t sbatch --mem=99G gate
t sbatch -p nowhere gate
t sbatch --test-only -Q gate
t scancel -s USR1 -b 1
t scancel 2_1
t scancel 2
t scancel 99
wait_until prints '' squeue -h -o %i
t only '^Jobs (sub|sta|com|can|fai)' sdiag
t sdiag -r
for each in 1 2 3; do squeue >/dev/null; done
squeue -j 3 >/dev/null
sinfo >/dev/null
scontrol ping >/dev/null
sacct >/dev/null
sbatch -Q -H gate
t only 'REQUEST_(JOB_INFO|PARTITION|NODE_INFO|FED|PING|SUBMIT|STATS)' sdiag -i
t only 'REQUEST_(JOB_INFO |PARTITION)' sdiag
t only '^Jobs sub' sdiag -M fake extra
t sdiag -M nowhere
t sdiag -Z
t sdiag --sort
