# What the fields say once a job is over, however it ended.
t sbatch -t 5 -N 2 --wrap 'exit 3'
t sbatch -t 5 -H -n 6 --wrap true
t sbatch -t 5 gate
t sbatch -t 5 --wrap 'kill -TERM $$'
t sbatch -t 5 -b 2050-01-01 --wrap true
t sbatch -t 5 -d afterok:1 --wrap true
wait_gate 3
t scancel 2 3 5
wait_done 1 2 3 4 5
wait_reason 6 DependencyNeverSatisfied
t squeue -h -t all -S i -o '%i|%T|%r|%R|%N|%B|%D|%C|%S|%e|%E|%l'
t squeue -h -t all -S i -O 'exit_code:|,DerivedEC:|,EligibleTime:|,AccrueTime:|,LastSchedEval:|,MaxNodes:|,tres-alloc:'
t squeue -h -t all -S i -w node2 -o %i
t squeue -h -t CA -S i -o %i
t squeue -h -j 2 -t all -o '%M %L'
t squeue -h -t all -j 1,2,3,4 -S i -o '%i %Q'
