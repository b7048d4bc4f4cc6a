# cluster: gpus
# GPUs are tracked without their type, and constraints are matched as text.
t sbatch --gres=gpu:v100:2 --wrap 'srun --gres=gpu:1 true'
wait_done 1
t sbatch -N 2 -C amd --gpus-per-node=1 --wrap 'srun true'
wait_done 2
t sbatch -H -G 3 -C 'amd&ib|amd' --wrap true
wait_sacct 3 PENDING
t sacct -P -j 1,2,3 -o JobID,ReqTRES,AllocTRES,NodeList,Constraints
t sacct -X -n -P -o JobID -C am
t sacct -X -n -P -o JobID -N node3
t sacctmgr -P show tres
t sacctmgr -n -P show cluster format=TRES,NodeCount,ClusterNodes
