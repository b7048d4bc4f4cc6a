# --only-job-state gets ids and states from the controller, and nothing else.
t sbatch gate
t sbatch -H -a 1-3%2 --wrap true
t sbatch --wrap false
t sbatch -H --wrap true
wait_gate 1
wait_done 3
t squeue --only-job-state
t squeue --only-job-state -h -t all
t squeue --only-job-state -h -j 3
t squeue --only-job-state -h -j 99
t squeue --only-job-state -h -j 2_2
t squeue --only-job-state -h -r -j 2
t squeue --only-job-state -h -l
t squeue --only-job-state -h -u nobody
t squeue --only-job-state -h -u root
t squeue --only-job-state -h -p batch
t squeue --only-job-state -h -n wrap
t squeue --only-job-state -h -S i
