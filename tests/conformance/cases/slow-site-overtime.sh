# cluster: campus-strict
# With OverTimeLimit=1, a job may outrun its limit by a minute.
patience=170
t sbatch -t 1 --mem 10 --wrap 'sleep 95'
t sbatch -t 1 --mem 10 --wrap 'sleep 300'
wait_done 1 2
t sacct -X -P -o JobID,State,Timelimit
