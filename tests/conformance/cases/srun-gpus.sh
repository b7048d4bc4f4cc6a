# cluster: gpus
# Steps get all of the job's GPUs unless they ask for some.
cat >job.sh <<'END'
#!/bin/bash
show() { echo "$*: $(srun -I "$@" sh -c 'echo $SLURM_PROCID=${CUDA_VISIBLE_DEVICES-none}' 2>&1 | sort | paste -sd ' ')"; }
show; show --gpus-per-task=1; show --gres=gpu:1; show --gres=none; show --gres=gpu:3
srun -n 1 --exact --gres=gpu:1 ./gate &
until [ -e go ]; do sleep 0.1; done
show -n 1 --exact --gres=gpu:1; show -n 1 --exact; show -n 1 --overlap
touch shown
wait
END
t sbatch -n 2 --gres=gpu:2 job.sh
wait_gate 1
touch go
wait_until test -e shown
release
wait_done 1
t cat slurm-1.out
t sacct -P -o JobID,AllocTRES
t srun -G 1 printenv SLURM_STEP_GPUS SLURMD_NODENAME
