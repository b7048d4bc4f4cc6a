# The options that salloc lacks, its refusals, and what -v says.
mask "/has been revoked/d"  # whether it comes before salloc has gone is a race
for option in --wrap=x --array=1 --output=x --export=ALL --test-only --label --requeue --parsable -o -e --no --b; do
  t salloc "$option" true
done
t salloc -p nowhere true
t salloc -I -N 9 true
t salloc --mem=99G true
t salloc -C none true
t salloc -t never true
t salloc -n 0 true
t salloc -N 3 -n 2 true
t salloc --mem=1 --mem-per-cpu=1 true
t salloc -w node9 true
t salloc -d afterok:999 true
t salloc --gres=gpu:1 true
t salloc -KBAD true
t salloc --kill-command=0 true
t salloc --immediate=x true
t salloc --wait-all-nodes=2 true
t salloc --wait-all-nodes=1 --bell true
t salloc --no-bell -J x --signal=USR1@10 true
t salloc --signal=B:USR1@10 true
t salloc -M nowhere true
t salloc -Q -v true
t salloc --no-shell -Q echo unused
SLURM_EXIT_ERROR=5 t salloc -p nowhere true
SALLOC_TIMELIMIT=never t salloc true
t only '^salloc: ([^/]*)$' sh -c 'salloc -v -n 2 -J told true 2>&1'
t squeue -h -t R -o %j
