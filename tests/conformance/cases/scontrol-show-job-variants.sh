# Records of jobs that wait for different reasons, and of one that was cancelled while it waited.
mask_show_job
t sbatch -b 2050-01-01 -t 90 -n 6 --mail-type=END --mail-user=a@b -o 'out/%x.%j' --wrap true
t sbatch -d afterok:1 -N 1-2 --exclusive --mem=2G --no-requeue --wrap true
t sbatch -H --ntasks-per-node=2 -c 2 -w node2 --wrap true
wait_reason 2 Dependency
t scancel 3
t scontrol show job
