# cluster: enforced
t sacctmgr -i add qos high priority=100 MaxWall=02:00:00 MaxTRESPerUser=cpu=8
t sacctmgr -i add account proj1 Description="Project one" Organization=lab
t sacctmgr -i add user "$USER" Account=proj1 DefaultAccount=proj1 QOS=normal,high DefaultQOS=high
t sacctmgr -P show user "$USER"
t sacctmgr -P show assoc where account=proj1 format=Account,User,QOS,DefaultQOS
t sacctmgr -n -s list user "$USER" format=account%256 -P
t sacctmgr show qos
t sacctmgr -P show account withassoc format=account,user,share
t sshare -P -U -u "$USER"
t sshare -A proj1 -a --format=Account,User,RawShares -P -n
t sbatch -A proj1 -q high --wrap 'env | grep -E "^SLURM_JOB_(ACCOUNT|QOS)" | sort' -o out
wait_done 1
t cat out
t sacct -X -o jobid,account,qos,timelimit,state,qosraw
t sacct -o jobid,account,qos,associd -P
t job_fields 1 Account QOS TimeLimit
t sbatch -n 12 gate
wait_reason 2 QOSMaxCpuPerUserLimit
t squeue --start
wait_sacct 2 PENDING
t sacct -j 2 -P -o state,reason,timelimit
t scancel -q high
wait_done 2
t sacct -j 2 -P -o state,reason,timelimit
mask '/has been revoked/d'  # whether it comes before salloc has gone is a race
t salloc -A nosuch true
t salloc -q normal sh -c 'echo $SLURM_JOB_ACCOUNT $SLURM_JOB_QOS'
t env SBATCH_ACCOUNT=nosuch sbatch gate
t sacctmgr -i add account described Description=x
t sacctmgr -i add account organized Organization=x
t sacctmgr -i add account clustered Cluster=fake
t sacctmgr -i add user daemon Account=root
t sacctmgr -i add user daemon Account=described
t sacctmgr -nP show assoc qos=normal format=account,user
t sacctmgr -nP show assoc qos=normal account=root format=account,user
t sacctmgr -nP show assoc qos=normal user=daemon format=account,user
manage add qos reserved flags=requiresreservation
manage add qos short maxwall=10
manage modify user "$USER" account=proj1 set qos+=reserved,short
t fate -q reserved
t fate -q short -t 0
