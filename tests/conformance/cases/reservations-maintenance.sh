# cluster: by-cpu
t scontrol create reservation=down starttime=now+1hour duration=120 nodes=ALL users=root flags=maint,ignore_jobs
t sbatch -t 90 gate
t sbatch -t 90 -w a2 gate
t sbatch -t 30 gate
t sbatch -t 5 --reservation=down gate
wait_gate 3
t squeue -S i -o '%i %t %N %r'
t sinfo -N -o '%N %T'
t srun -I -t 90 true
t scontrol update reservation=down starttime=now
t scontrol update node=b1 state=drain reason=fan
wait_gate 4
wait_until prints maint sinfo -h -N -n a3 -o %T
t sinfo -N -O nodelist,statecompact,statelong,statecomplete:40
t node_fields a3 State ReservationName
t scancel 4
wait_done 4
t scontrol delete reservation=down
wait_gate 1 2
t squeue -S i -o '%i %t %N %r'
release
