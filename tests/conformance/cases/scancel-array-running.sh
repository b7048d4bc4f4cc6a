# Cancelling one running task, then a mixture of running and waiting ones.
t sbatch -a 0-4%2 gate
wait_gate 2 3
t scancel 1_0
wait_gate 4
t scancel '1_[2,4]' 1_1
wait_gate 1
wait_until prints 1_3 squeue -h -o %i
t scancel --state=RUNNING 1
wait_state 1 CANCELLED
t squeue -h -t all -S i -o '%i %A %T'
