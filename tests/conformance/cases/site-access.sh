# cluster: campus-access
# Who may use a partition. With EnforcePartLimits=ANY, one of a job's partitions must have it.
try_job
try_job -p physics
try_job -p physics -A physics
try_job -p science
try_job -p nobio
try_job -p nobio -A physics
try_job -p urgent
try_job -p urgent -q high
try_job -p calm -q high
try_job -p staff
try_job -p admin
try_job -p secret
try_job -p old
try_job -p physics,open
try_job -p physics,nobio
try_job -p staff,open
try_job -p open,long -t 100
try_job -p open,long -t 700
try_job --mem 6001
try_job --mem-per-cpu 4000 -c 2
t srun -p physics true
t sinfo -o '%P %a %g %r'
t sbatch -H gate
id=$(squeue -h -o %i)
t scontrol update job "$id" partition=physics
t scontrol update job "$id" partition=staff
job_fields "$id" Partition
