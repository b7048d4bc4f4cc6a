# cluster: submit-limit
# Array tasks count towards the limit, and a job that has left the queue frees its place.
t sbatch -H -a 1-2 gate
t sbatch -H -a 1-2 gate
t sbatch -H gate
t sbatch -H gate
scancel 1
wait_until prints '' squeue -h -j 1 -o %i
t sbatch -H gate
