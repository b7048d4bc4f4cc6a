# cluster: campus-strict
# With EnforcePartLimits=ALL, a job over a partition's limits is refused. No memory is the default here.
try_job
try_job -N 2 -c 2
try_job -t 61
try_job -t 90 --time-min 30
try_job -t 90 --time-min 70
try_job -t 0
try_job -N 3
try_job -N 1-3
try_job -n 17
try_job -n 40
try_job -p thin -N 5
try_job -p wide
try_job -p wide -N 1
try_job -p wide -N 1-3
try_job -p short,wide -N 3
try_job -p thin,short -t 90
try_job -p mem --mem 32001
try_job -p thin,mem --mem 33000
try_job -p pernode
try_job -p percpu
try_job -p wide -n 16
try_job -w big1
try_job -p members
try_job -p urgent
try_job -H -t 61
try_job -H -p mem --mem 32001
t sbatch --test-only -t 61 gate
t srun -t 61 true
t srun -N 3 true
t sbatch -W -o env.out --wrap 'env | grep ^SLURM_MEM; true'
t cat env.out
t sbatch -H gate
id=$(squeue -h -o %i)
t squeue -o '%m %l'
t scontrol update job "$id" timelimit=61
t scontrol update job "$id" numnodes=3
t scontrol update job "$id" partition=wide
job_fields "$id" Partition TimeLimit NumNodes
