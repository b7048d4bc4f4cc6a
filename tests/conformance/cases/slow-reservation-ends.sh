# cluster: reserved
patience=150
t sbatch --reservation=theirs gate
t scontrol delete reservation=mine
t scontrol create reservation starttime=now duration=5 users=$USER nodes=b1
for name in mine mine nohold nohold; do t sbatch --reservation=$name -t 10 --exclusive gate; done
wait_state 3 RESV_DEL_HOLD
wait_gate 5
wait_done 2 4
t squeue -t all -S i -o '%i %t %v %r'
t sinfo -T -h
t cat slurm-2.out
t scontrol release 3
wait_gate 3
t sacct -X -P -j 2,4 -o JobID,State,Reservation
release
