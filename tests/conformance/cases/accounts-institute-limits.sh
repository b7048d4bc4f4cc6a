# cluster: institute
t sacctmgr -nP show user "$USER" format=user,defaultaccount
t sacctmgr -nP show assoc where user="$USER" format=account,qos,defaultqos,maxsubmit
t fate -p gpu
t fate -p gpu --gpus=4
t fate -p gpu --gpus=2
t fate -p gpu --gres=gpu:2
t squeue -S i -O jobid:4,account:6,qos:8,tres-alloc:60
t scancel -A chem
clear_queue
t fate -q express
t fate -q express -t 10
t fate -q express -t 10
clear_queue
t fate -q long -t 5-0
t fate -q long -t 8-0
t fate -q long -t 3-0 -n 8
wait_until prints 3 sh -c 'sacct -nX -q long | wc -l'
FLEETING=PartitionConfig t fate -t 3-0
clear_queue
t fate -L solver:2
t fate -L solver
t sbatch -a 1-5 gate
t sbatch -Q -a 1-4 -n 8 gate
wait_until prints 3 sh -c 'squeue -h -t R | wc -l'
wait_until prints 'AssocGrpCpuLimit' squeue -h -t PD -n gate -r -j "$(squeue -h -o %F -S -i | head -n 1)" -o %r
t squeue -r -S i -o '%K %a %T %r'
clear_queue
t fate -A bio -n 4 --mem=16G -t 100
t fate -A bio -n 2 -t 100
t fate -A bio -n 1 -t 100
t sshare -A bio -P -o account,user,grptresmins,tresrunmins
wait_until prints 3 sh -c 'sacct -nX -A bio | wc -l'
clear_queue
t sacct -X -A bio -P -o account,qos,reqtres,state
t sacct -X -q long -n -P -o qos,timelimit
