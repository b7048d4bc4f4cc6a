# What becomes of the other components when one runs out of time, or loses its node.
# cluster: backfill
patience=150
list() { squeue -h -t all -S i -o '%i|%T|%r'; }
t sbatch -t 1 -w node1 : -t 5 -w node2 --wrap 'sleep 200'
t sbatch -t 5 -w node1 : -t 1 -w node2 --wrap 'sleep 200'
t sbatch --no-requeue -w node1 : -w node3 --wrap 'sleep 200'
t sbatch -w node1 : -w node4 --wrap 'sleep 200'
wait_state 7 RUNNING
sleep 3
t scontrol update nodename=node[3-4] state=down reason=broken
wait_until prints TIMEOUT squeue -h -t all -j 4 -o %T
sleep 5
t list
t scancel 1 3 5 7
t sacct -X -D -P -o JobID,State,ExitCode
t cat slurm-1.out slurm-3.out slurm-5.out slurm-7.out
