# A requeued job returns to the partitions that took it in, as far as they still exist.
where() { squeue -h -t all -j "$1" -o '%T %P'; }
requeue() { t scontrol requeuehold "$1"; wait_state "$1" PENDING; t where "$1"; scancel "$1"; wait_state "$1" CANCELLED; }
create() { scontrol create partitionname="$1" nodes=node1 "${@:2}"; }
create x
sbatch -Q -p x --wrap true
wait_done 1
t scontrol delete partitionname=x
t scontrol requeue 1
create x
t scontrol requeuehold 1
t where 1

create y
sbatch -Q -p x,y gate
wait_gate 2
t scontrol delete partitionname=y
requeue 2

create y
sbatch -Q -p x,y --wrap true
wait_done 3
t scontrol delete partitionname=x
requeue 3

create closed state=drain alternate=y
sbatch -Q -p closed gate
wait_gate 4
requeue 4
sbatch -Q -p closed,y,debug gate
wait_gate 5
requeue 5
