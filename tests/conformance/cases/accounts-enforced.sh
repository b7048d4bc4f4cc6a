# cluster: enforced
manage add qos high
manage add qos low
manage add qos secret
manage add account proj1 qos=normal,high
manage add account proj2 qos=low
manage add account proj3 qos=low,high
manage add account proj4 qos=low,high defaultqos=high
manage add account others
manage add account debugging
manage add user "$USER" account=proj1,proj2,proj3,proj4
manage add user "$USER" account=debugging partition=debug
t only 'Enforce ' scontrol show config
t sbatch -H gate
t sbatch -H -A proj1 -q high gate
t sbatch -H -A PROJ1 -q HIGH gate
t sbatch -H -A proj2 gate
t sbatch -H -A proj3 gate
t sbatch -H -A proj4 gate
t sbatch -H -A nosuch gate
t sbatch -H -A others gate
t sbatch -H -A debugging gate
t sbatch -H -A debugging -p debug gate
t sbatch -H -A debugging -p debug,batch gate
t sbatch -H -A debugging -p batch,debug gate
t sbatch -H -A proj1 -q nosuch gate
t sbatch -H -A proj1 -q secret gate
t sbatch -H -A proj1 -q '' gate
t sbatch -H -A proj1 -q high,normal gate
t sbatch -H -A '' gate
t sbatch -H -A nosuch -q nosuch -p nosuch gate
t sbatch -H -A nosuch -q nosuch -C nosuch gate
t sbatch -H -q nosuch -C nosuch gate
t sbatch --test-only -A nosuch gate
t sbatch --test-only -q secret gate
t srun -A nosuch true
t srun -q secret true
t srun -A proj1 -q high sh -c 'echo $SLURM_JOB_ACCOUNT $SLURM_JOB_QOS'
t squeue -S i -O jobid:4,account:10,qos:12,partition:12,associd:3
t squeue -h -A proj1 -q high -S i -o %i
t scontrol update job 1 account=proj1
t scontrol update job 1 account=nosuch
t scontrol update job 1 account=others
t scontrol update job 1 qos=nosuch
t scontrol update job 1 qos=secret
t scontrol update job 2 account=proj2
t scontrol update job 3 account=proj2 qos=low
t scontrol update job 4 qos=
t scontrol update job 5 account=
t scontrol update job 6 partition=batch
t squeue -j 1,2,3,4,5,6 -S i -O jobid:4,account:10,qos:12,partition:12,associd:3
clear_queue
manage modify user "$USER" set defaultaccount=proj2
id=$(sbatch --parsable --wrap true)
wait_done "$id"
t sacct -X -j "$id" -q low -A proj2 -P -o account,qos,qosraw,associd
t sacct -q nosuch

t fate -A proj1 -q high -b now+1hour
manage modify account proj1 set qos=normal
t squeue -h -o '%T %r %q'
manage delete qos high
t squeue -h -o '%T %r %q'
t sacctmgr -i delete user "$USER" account=proj1
t squeue -h -o '%T %r %a'
