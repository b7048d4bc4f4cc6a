# cluster: gpus
# A step that wants a feature which its job's nodes lack is told that they are busy.
t sbatch -w node1 --wrap 'for feature in intel amd nosuch; do srun -I -C $feature echo $feature; done'
wait_done 1
t cat slurm-1.out
