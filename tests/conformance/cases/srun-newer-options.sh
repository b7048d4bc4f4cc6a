# srun's options that came or changed after 22.05, and values that it checks itself.
mask 's/Job [0-9]+/Job N/'
for options in --async --parsable --ignore-signals={USR1,'TERM,hup',KILL,x,} --wait-for-children --accel-bind={g,x} \
  --mpi=x --cpu-bind=rank --treewidth=x --compress=x --send-libs=x --slurmd-debug=9 --resv-ports --gres=nothing; do
  t srun --test-only $options true
done
t srun --jobid=9x true
t srun -Q -N 2 -n 1 true
t srun -o 'out-%a' true
t ls out-*
t sbatch -W -Q -o out --wrap 'srun --async true; srun --async -I true; srun --async --mpi=pmi2 true'
mask 's/job [0-9]+/job N/'
t cat out
