# Components with GPUs and features of their own, in sbatch and salloc.
# cluster: gpus-backfill
cat >job.sh <<'END'
#!/bin/bash
#SBATCH -J coupled -C intel -n 2 -p debug
#SBATCH hetjob
#SBATCH --gres=gpu:a100:2 -n 1 -c 2
#SBATCH hetjob
#SBATCH --gpus=v100:1 --mem-per-gpu=100
env | grep -E 'GPU|CUDA|NODELIST|PARTITION|MEM_' | sort
srun --het-group=1 printenv CUDA_VISIBLE_DEVICES SLURMD_NODENAME
srun --het-group=2 true
srun -l --het-group=0-1 sh -c 'echo "$SLURMD_NODENAME [$CUDA_VISIBLE_DEVICES]"' | sort
./gate
END
t sbatch job.sh
wait_gate 1
t squeue -o '%i|%j|%P|%N|%b|%f|%C'
t sinfo -h -N -p batch -o '%N %C'
t sstat -a -n -P -o JobID,NTasks -j 1
release
wait_done 1
t cat slurm-1.out
t sacct -P -o JobID,State,NodeList,AllocTRES
t sbatch -n 1 : --gres=gpu:h100:1 --wrap true
t salloc -Q --gres=gpu:1 -C ib sh -c 'env | grep -E "GPU|CUDA|GRES|TRES" | sort; srun printenv CUDA_VISIBLE_DEVICES'
t salloc -Q -n 2 --gpus-per-task=1 --cpus-per-gpu=2 --mem-per-gpu=10 sh -c 'env | grep -E "GPU|CUDA|GRES|TRES|MEM|TASK" | sort'
t salloc -Q -G 2 --gpus-per-node=2 --gpu-bind=closest sh -c 'env | grep -E "GPU|CUDA|GRES|TRES" | sort'
t salloc -Q -n 1 : -G 1 sh -c 'env | grep -E "GPU|CUDA|GRES|TRES" | sort'
