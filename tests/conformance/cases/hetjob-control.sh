# Components start together, and what is done to the leader is done to all.
# cluster: backfill
mask_squeue_time
list() { squeue -h -t all -S i -j "$1" -o '%i|%T|%r|%N'; }
t sbatch -n 1 : -n 2 : -n 1 gate resumed
wait_gate 1
t list 1
t scontrol suspend 2
t scontrol suspend 1
t squeue -h -o '%i|%T'
t scontrol resume 1
t scontrol requeue 2
t scontrol requeue 1+1
t scancel 1+2
wait_until prints CANCELLED squeue -h -t all -j 3 -o %T
t list 1
release resumed
wait_until prints '' squeue -h -o %i
t list 1
t sbatch -n 1 : -n 1 gate
wait_gate 4
t scontrol requeuehold 4
wait_state 4 PENDING
t squeue -h -o '%i|%T|%r'
t scancel 4
t sbatch -N 3 --exclusive gate first
wait_gate 6
t sbatch -n 1 : -N 2 --wrap 'echo $SLURM_JOB_NODELIST_HET_GROUP_0 $SLURM_JOB_NODELIST_HET_GROUP_1'
t sbatch -d afterok:7 --wrap true
sleep 3
t squeue -h -S i -o '%i|%T|%r|%E'
t scontrol hold 7+1
t squeue -h -S i -j 7 -o '%i|%r'
t scontrol hold 7
t squeue -h -S i -j 7 -o '%i|%r'
t scontrol release 7
release first
wait_done 7 9
t cat slurm-7.out
t sbatch -W -n 1 : -n 1 --wrap 'exit 5'
t sbatch -n 1 : -n 1 gate
wait_gate 12
t scancel -s CONT 12+1
t scancel -b -s CONT 12
t scontrol update job=12 timelimit=9
t squeue -h -S i -o %l
t scancel 12+0
wait_until prints '' squeue -h -o %i
t list 12
release
wait_until prints '' squeue -h -o %i
wait_done 12
t cat slurm-12.out
t sacct -n -P -j 2 -o JobID
t sacct -X -n -P -j 2 --whole-hetjob -o JobID
t sacct -X -n -P -j 1 --whole-hetjob=no -o JobID
t sacct -X -n -P -j 1+2,7+0,6+0 -o JobID
t sacct -X -n -P -N node3 -o JobID
t sacct -X -n -P -N node3 --whole-hetjob -o JobID
t sacct -D -P -o JobID,State,ExitCode
