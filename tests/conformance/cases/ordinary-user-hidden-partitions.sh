# cluster: coordinator
t sinfo -h -o %R
t sinfo -a -h -o %R
t sinfo -p secret,staff -h -o %R
t sinfo -N -h -o '%N %R'
t only PartitionName scontrol show partition
t only PartitionName scontrol -a show partition
t only PartitionName scontrol show partition secret
t sbatch -p secret gate
wait_gate 1
t sbatch -H -p secret,batch gate
t squeue -h -S i -o %i
t squeue -h -a -S i -o %i
t squeue -h -S i -o %i --me
t squeue -h -S i -o %i -u "$USER"
t squeue -h -S i -o %i -j 1
t squeue -h -S i -o %i -j 1,2
t squeue -h -S i -o %i -p secret
t squeue -h -S i -o %i -n gate
t only JobId scontrol show job
t only JobId scontrol show job 1
t scancel -n gate
wait_until prints '' squeue -a -h
