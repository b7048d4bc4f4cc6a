# cluster: campus
# A partition's defaults fill a request in. Without EnforcePartLimits, a job over its limits waits.
try_job
try_job -p wide -N 2
try_job -t 61
try_job -t 90 --time-min 30
try_job -t 90 --time-min 70
try_job -N 3
try_job -N 1-3
try_job -n 17
try_job -n 40
try_job -p wide
try_job -p wide -N 1
try_job -p wide -n 2
try_job -p wide -N 1-3
try_job -p short,wide -N 3
try_job -p short,thin -t 90
try_job -p thin,short
try_job -p whole
try_job -p whole --mem-per-cpu 1000 -n 2
try_job -p members
try_job -p urgent
try_job -w 'c[01-03]'
try_job -n 3 --ntasks-per-node 1
try_job -p thin -t 2-0
try_job -p thin,short -t 2-0
t srun -I -t 61 true
t sbatch --test-only -t 61 gate
