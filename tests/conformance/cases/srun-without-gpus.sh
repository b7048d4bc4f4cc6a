# cluster: gpus
# The ways for a step to do without its job's GPUs, and what the job's own option makes of them.
cat >job <<'JOB'
#!/bin/sh
for option; do
  echo "== $option"
  srun -n1 "$option" sh -c 'echo "GPUs: $CUDA_VISIBLE_DEVICES"'
done
JOB
t sbatch -o out1 --gres=gpu:2 job --gres=NONE --gres=gpu:0 --gpus=0
wait_done 1
t sbatch -o out2 --gpus-per-node=2 job --gres=none --gres=gpu:0 --gpus=0 --gpus=1
wait_done 2
t sbatch -o out3 --gpus=2 job --gres=none --gres=gpu:0
wait_done 3
t cat out1 out2 out3
t sbatch -H --gres=NONE job
t sbatch -H --gres=gpu:2,gpu:0 job
t squeue -h -S i -O tres-per-node:30,tres-alloc:60
