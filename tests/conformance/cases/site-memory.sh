# cluster: campus
# Default and maximum memory, from the partition or else from the cluster.
try_job --mem-per-cpu 4000
try_job --mem-per-cpu 4001
try_job --mem-per-cpu 9000 -n 2
try_job --mem 9000
try_job --mem 9000 -c 4
try_job --mem 0
try_job -p thin
try_job -p thin --mem-per-cpu 2500 -c 2
try_job -p thin --mem 3500 -n 2
try_job -p thin --mem 2500 -N 2 --ntasks-per-node 2
try_job -p thin --mem 9000
try_job -p thin --mem-per-cpu 9000
try_job -p mem
try_job -p mem --mem 32001
try_job -p mem --mem 0
try_job -p mem --mem-per-cpu 9000 -n 4
try_job -p mem --mem-per-cpu 9000 -c 4
try_job -p mem --mem-per-cpu 33000
try_job -p gpu
try_job -p gpu --gres gpu:2
try_job -p gpu -G 1 -c 1
try_job -p gpu -G 1 --mem 700
try_job -p gpu -G 1 --mem-per-cpu 700 -n 4
try_job -p gpu -G 1 --mem-per-gpu 700 --cpus-per-gpu 1
try_job -p whole --mem 9000
try_job --mem 9000 -N 2 -n 4
show='env | grep -E "^SLURM_(MEM|CPUS_PER|CPUS_ON|JOB_CPUS)" | sort'
for options in '' '-p mem' '-p thin --mem-per-cpu 2500' '-p thin --mem 2500' '-p gpu -G 1'; do
  t sbatch -o %j.env $options --wrap "$show"
done
wait_until prints '' squeue -h
t grep . ./*.env
t srun -p mem sh -c "$show"
t srun -p thin --mem-per-cpu 2500 sh -c "$show"
sbatch -H gate >/dev/null
id=$(squeue -h -o %i)
t scontrol update job "$id" partition=mem
job_fields "$id" TimeLimit 'MinMemory\w+'
t scontrol update job "$id" minmemorynode=33000
job_fields "$id" TimeLimit 'MinMemory\w+'
