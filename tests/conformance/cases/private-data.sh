# cluster: private
t only '^PrivateData' scontrol show config
t sacctmgr -P show user
t sacctmgr -P show user daemon
t sacctmgr -n -s list user "$USER" format=account%20
t sacctmgr -P show account
t sacctmgr -P show assoc format=account,user,qos
t sacctmgr -P show assoc user=daemon format=account,user,qos
t sacctmgr -P show assoc account=proj1 format=account,user,qos
t sacctmgr -P show qos format=name
t sacctmgr -P show cluster format=cluster,qos
t sacctmgr -P show event format=event
t sshare -P -o account,user
t sshare -a -P -o account,user
t sshare -U -P -o account,user
t sinfo
t sinfo -N
t scontrol show node node1
t scontrol show nodes
t scontrol show partition
t scontrol show partition debug
t scontrol show reservation
t sbatch gate
wait_gate 1
t squeue -o '%i %P %a %T %N'
t job_fields 1 JobState
t sprio
wait_sacct 1 RUNNING
t sacct -a -X -P -o jobid,account
t sacct -u daemon -X -P -o jobid,account
t sacctmgr dump fake
