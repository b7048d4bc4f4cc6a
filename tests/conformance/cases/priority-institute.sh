# cluster: institute
sbatch -Q -A root -N 3 --exclusive gate
sbatch -Q -A root -p gpu --gpus=1 -n 8 gate
wait_gate 1 2
sbatch -Q -J plain gate
sbatch -Q -J big -N 2 -n 12 gate
sbatch -Q -J express -q express -t 5 gate
sbatch -Q -J long -q long gate
sbatch -Q -J gpu -p gpu --gpus=2 gate
sbatch -Q -J nice --nice=1000 gate
sbatch -Q -J old -A root gate
wait_until prints 7 sh -c 'sprio -h | wc -l'
wait_until prints '' sh -c 'squeue -h -t PD -o %r | grep None'
t sprio
t sprio -n
t sprio -l -p gpu
t sprio -w
t squeue -t PD -S -p,i -o '%j %Q'
t job_fields 5 Priority Nice Account QOS
t sshare -a
wait_sacct 7 PENDING
t sacct -X -j 7 -P -o priority
t scontrol update job 4 qos=express timelimit=5
t scontrol hold 3
t scontrol release 3
t squeue -j 3,4 -S i -o '%j %Q %q'
