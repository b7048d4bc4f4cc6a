# Acting on an array whose tasks are in different states reports each group.
t sbatch -a 1-4%1 --wrap '[ $SLURM_ARRAY_TASK_ID = 1 ] || ./gate'
wait_gate 3
t scontrol hold 1
t scontrol release 1_2
t scontrol update JobId=1 Partition=debug
t scontrol update 'JobId=1_[4,9]' Comment=last
t scontrol resume 1
t squeue -h -r -S i -o '%i %T %r %P %k'
t only '^JobId' scontrol show job 1
t scontrol show job 1_7
