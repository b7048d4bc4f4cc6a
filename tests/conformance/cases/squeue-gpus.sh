# cluster: gpus
# Generic resources of pending and running jobs.
while read -r options; do
  # shellcheck disable=SC2086
  sbatch -Q -H -J "$options" $options --wrap true
done <<'END'
--gres=gpu
--gres=gpu:2
--gres=gpu:a100:1
--gres=gpu:1 -N 2
--gpus=1
--gpus=3
--gpus=v100:2
--gpus-per-node=2
--gpus-per-task=1 -n 3
--gpus-per-socket=1 --sockets-per-node=1
--gpus=2 --mem-per-gpu=1G
--gres=gpu:2 --mem-per-gpu=500
--gpus=2 --ntasks-per-gpu=2
--gpus=1 --gpu-bind=closest --gpu-freq=high
-C amd&ib --prefer=ib
END
t squeue -h -S i -O 'Name:|,NumNodes:|,NumCPUs:|,NumTasks:|,MinMemory:|,tres-alloc:|,Feature:|,Prefer:'
t squeue -h -S i -O 'gres:|,tres-per-job:|,tres-per-task:|,tres-per-socket:|,cpus-per-tres:|,mem-per-tres:|,tres-bind:|,tres-freq:'
t sbatch --gres=gpu:a100:1 gate
t sbatch --gpus=2 --mem-per-gpu=1G gate
wait_gate 16 17
t squeue -h -S i -t R -O 'NodeList:|,NumCPUs:|,MinMemory:|,tres-alloc:|,gres:'
t sinfo -h -N -p batch -O NodeList:7,Gres:12,GresUsed:22,AllocMem:6,Features
