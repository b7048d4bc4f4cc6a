# The corners of --dependency's grammar.
sbatch -Q -H gate
sbatch -Q -H gate
sbatch -Q -H -a 1-3 gate
for spec in 1,2 AFTEROK:1:1 afterok:1,2 after:1+5:2 'afterok:1,afterany:2?after:3' 'afterok:3_[1-2]' '3_*' \
  'afterok:1(unfulfilled)' 0 after:1+0 1+5 '1?2' afterok:1, singleton:1; do
  t sbatch -Q -H --dependency="$spec" gate
done
t squeue -h -S i -o %E
