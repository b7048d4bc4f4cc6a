# Cancelling waiting arrays by name, by id, and by a list of all their tasks.
t sbatch -H -J first -a 1-3 --wrap true
t sbatch -H -J second -a 1-3 --wrap true
t sbatch -H -J third -a 1-3 --wrap true
wait_until prints PENDING sacct -n -P -j 3 -o State
t scancel --name first
t scancel 2
t scancel '3_[1-3]'
wait_done 1 2 3
t squeue -h -t all -S i -o '%i %K %T'
t sacct -n -P -j 1,2,3 -o JobID,State
t only '^JobId' scontrol show job
