# cluster: gpus
# Each job gets GPUs of its own, and the next waits for them though CPUs are free.
printf '#!/bin/sh\necho "$SLURMD_NODENAME $CUDA_VISIBLE_DEVICES $SLURM_JOB_GPUS $SLURM_GPUS_ON_NODE"\n./gate $1\n' >job.sh
t sbatch --gres=gpu:v100:1 job.sh a
wait_gate 1
t sbatch --gpus=1 -C amd -x node3 job.sh b
wait_gate 2
t sbatch --gpus-per-node=v100:1 job.sh b
wait_reason 3 Resources
t squeue -h -S i -o '%i %t %b %R'
release a
wait_gate 3
t cat slurm-{1,2,3}.out
t sbatch --gres=gpu:3 gate
t sbatch --gpus-per-task=1 gate
t sbatch -G 1 -N 2 gate
