# Features, weights and reasons of nodes.
t scontrol update NodeName=node3 AvailableFeatures=fast,big
t node_fields node3 AvailableFeatures ActiveFeatures
t scontrol update 'NodeName=node[1-2]' Weight=9
t sbatch -C fast --wrap 'echo $SLURMD_NODENAME'
wait_done 1
t scontrol update NodeName=node3 State=FAIL Reason=smoke
t sbatch --wrap 'echo $SLURMD_NODENAME'
wait_done 2
t cat slurm-1.out slurm-2.out
t scontrol update NodeName=node3 Reason=fire Comment='rack 4'
t only 'State|Reason|Comment' scontrol show node node3
t scontrol update NodeName=node4 State=RESUME
t sinfo -N -h -p batch -o '%N %T %w %f %E'
