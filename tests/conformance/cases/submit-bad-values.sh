# cluster: gpus
# Node counts that overflow, job ids that are none, variables that clash, and input that cannot be read.
for count in 2147483648 2048m 4294967297 1-2147483648 2147483648-2; do
  t sbatch -Q -H -N $count gate
done
t squeue -h -o %D
for id in 999999999 '' -1 ' 99' 99_ 99.x 99+ s123; do
  t srun "--jobid=$id" true
  t scontrol -- write batch_script "$id" -
done
for id in '' 4294967280.0 4294967281.0 4294967292.0 4294967293.0; do t scontrol show step "$id"; done
for variables in SLURM_TRES_PER_TASK=cpu=1 SLURM_GPUS_PER_TASK=1 'SLURM_GPUS_PER_TASK=1 SLURM_TRES_PER_TASK=gres/gpu=1'; do
  t env $variables srun -Q -n 1 --ntasks-per-gpu=1 true
  t env $variables SLURM_NTASKS_PER_GPU=1 srun -Q -n 1 true
done
t env SLURM_TRES_PER_TASK=gres/gpu=1 srun -Q -n 1 --ntasks-per-gpu=1 true
t sacct -n -s expediting
t scontrol <<<$'token lifespan=x\nshow hostnames a'
t sbatch <.
t scontrol show hostlist - <.
t scontrol show hostlist "$PWD"
