# cluster: by-core
# gpu1 has two GPUs on each socket. Accounting tracks one type of GPU by name.
given -p gpu --gres=gpu:3
given -p gpu --gres=gpu:t4:1
given -p gpu --gres=gpu:v100:1,gpu:t4:1
given -p gpu --gres=gpu:h100:1
given -p gpu --gres=gpu:a100:1,nic:1
given -p gpu -G a100:2 --mem-per-gpu=5G
given -p gpu -G1 --cpus-per-gpu=3
given -p gpu -G4 -N2
given -p gpu --gpus-per-node=4 --ntasks-per-node=4 -c2 --hint=nomultithread
given -p gpu --gpus-per-task=1 -n6 -c2
given -p gpu --gpus-per-socket=2 --sockets-per-node=2 -n4
given -p gpu --gpus-per-socket=a100:1 --sockets-per-node=2 -n2 -c2
given -p gpu --ntasks-per-gpu=2 -G2
given -p gpu --gres=gpu:a100:1 -c12 --gres-flags=enforce-binding
given -p gpu --gres=gpu:a100:1 --gres-flags=enforce-binding
given -p gpu --gres=gpu:a100:2 -c4 --gres-flags=enforce-binding
given -p gpu --gres=gpu:1 --exclusive
wait_done 5
t sacct -P -j 1,2,5 -o JobID,ReqTRES,AllocTRES
t sbatch -p gpu -w gpu1 -c8 gate
wait_gate 18
t sbatch -p gpu --gres=gpu:a100:1 gate
wait_gate 19
t only IDX scontrol -d show job 19
t only 'Gres|TRES' scontrol -d show node gpu1,big1
t sinfo -N -p gpu -O nodelist,gres:40,gresused:60
t only TRES scontrol show partition gpu
release
