# Which steps are refused, and which would wait. --immediate turns waiting into "Requested nodes are busy".
cat >tries <<'EOF2'
#!/bin/bash
# The first argument has the options of a step that runs meanwhile, or is "-".
if [ "$1" != - ]; then
  srun $1 ./gate "$SLURM_JOB_ID" &
  until [ -e ".case/reached.$SLURM_JOB_ID" ]; do sleep 0.1; done
fi
for options in "${@:2}"; do
  echo "== $options"
  srun -I $options sh -c '[ $SLURM_PROCID != 0 ] || echo step $SLURM_STEP_ID on $SLURM_STEP_NODELIST' 2>&1 |
    grep -v 'IO init header'
done
touch ".case/open.$SLURM_JOB_ID"
wait
EOF2
patience=60
t sbatch -W -N 2 -n 3 tries - '-c 2 -n 2' '-c 3 -n 1 -N 1' '-c 2 -n 2 -N 1' --mem=1500 '--mem-per-cpu=1500 -n 2' \
  '--mem-per-cpu=900 -n 3' '--mem-per-cpu=1500 -n 2 -N 1'
t cat slurm-1.out
t sbatch -W --mem=1000 tries '' --overlap '--overlap --mem-per-cpu=100' '--overlap --mem=5000' '--overlap --mem=0'
t cat slurm-2.out
t sbatch -W -N 2 --ntasks-per-node=2 tries '-n 2 -N 1' --overlap '--overlap -N 1 -n 1' '--overlap --mem=100'
t cat slurm-3.out
t sbatch -W -N 1 -n 4 tries '-n 1 --exact' --overlap '--overlap -n 1 -c 4' '-n 1 --exact --mem-per-cpu=3500'
t cat slurm-4.out
