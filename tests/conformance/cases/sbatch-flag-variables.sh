# Which values turn on an option that takes none, when a variable gives it.
for value in 0 1 '' yes no true 2; do
  t env SBATCH_NO_REQUEUE="$value" sbatch -H --comment="<$value>" gate
done
t squeue -h -S i -O 'JobID:|,Requeue:|,Comment:'
