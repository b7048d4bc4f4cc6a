# cluster: by-core
t scontrol create reservation=now starttime=now duration=60 nodes=cpu[1-2] users=root licenses=matlab:3
t scontrol create reservation=later starttime=2050-01-01 duration=60 nodes=big1 users=root
wait_until prints reserved sinfo -h -N -p main -n cpu2 -o %T
given --reservation=now -L matlab:2
given -n1
given --reservation=nope
given --reservation=now -N3
given --reservation=now -w cpu3
t sbatch --reservation=now gate
t sbatch -L matlab:2 gate
t sbatch -N3 gate
t sbatch --reservation=later gate
t sbatch --reservation=now -N2 --exclusive gate
t sbatch gate
wait_gate 6 11
wait_reason 10 Resources
t squeue -S i -o '%i %t %v %N %r'
t squeue -h -S i -R now -o %i
t job_fields 9 Reason EligibleTime StartTime NumNodes Reservation
t sinfo -N -p main -O nodelist,statecompact,statecomplete
t sinfo -h -t resv -p main -N -o '%N %T'
t scontrol show lic matlab
t srun -I --reservation=later true
t scontrol delete reservation=now
t scontrol update reservation=now starttime=now+1hour
t scontrol create reservation=busy starttime=now duration=60 nodes=cpu3 users=root
t scontrol update job 9 reservation=
wait_gate 9
t scancel -R now
wait_done 1 6 10
t sacct -X -P -j 1,2,6 -o JobID,State,Reservation,ReservationId
t scontrol delete reservation=now
wait_gate 7 8
release
