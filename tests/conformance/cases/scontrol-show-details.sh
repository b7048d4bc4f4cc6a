# cluster: gpus
# Where a job's CPUs and GPUs are, and the record of a step.
mask 's/Pid=[^(].*/Pid=HOST:PID/' 's/(CPULoad|FreeMem)=[^ ]+/\1=#/'
t sbatch -N 2 -n 6 --gres=gpu:1 --mem=200 --wrap 'srun -J work -t 5 ./gate'
wait_gate 1
t only 'Exit|GRES|TRES|Tres' scontrol --details show job 1
t only 'Gres|Alloc' scontrol -d show node node3
t scontrol update StepId=1.0 TimeLimit=8
t scontrol show step 1.0
t scontrol show step 1.3
