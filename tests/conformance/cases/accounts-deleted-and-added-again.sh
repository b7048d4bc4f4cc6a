# cluster: enforced
m() { t sacctmgr -i "$@"; }
m add account a,b Cluster=fake
m add user "$USER" Account=a,b
m modify user "$USER" where account=a set MaxJobs=1 MaxSubmitJobs=3
m add qos low Priority=1 Flags=NoReserve PreemptMode=cancel
m modify user name="$USER" account=b set QOS=low
m modify user "$USER" account=b set DefaultQOS=low
m modify qos low set MaxSubmitJobsPerAccount=2 MaxJobsPerAccount=1
t sbatch -A a -a 1-3 gate
wait_until prints AssocMaxJobsLimit squeue -h -t PD -o %r
t squeue -o '%i %T %r'
t sbatch -A a gate
t srun -A a true
t fate -A b
t fate -A b
t fate -A b
t fate -A b -q normal
m modify user "$USER" where account=a set MaxJobs=-1
wait_until prints 3 sh -c 'squeue -h -A a -t R | wc -l'
clear_queue
wait_until prints "" sacct -nX -s PD,R
m delete user "$USER" account=b
t sbatch -A b gate
m add user "$USER" account=b
t sacctmgr -P show assoc account=b format=id,user,qos
m delete account b
m add account b
t sacctmgr -P show assoc account=b format=id,user,qos
m delete qos low
m add qos low
t sacctmgr -P show qos format=name,id,priority
t sacctmgr -P show assoc where qos=normal account=a format=account,user
t sacctmgr -P show assoc where maxsubmitjobs=3 format=account,user
t sacctmgr -nP show user where account=a withassoc format=user,account
m modify account where name=a set description=hello organization=x fairshare=7
t sacctmgr -i modify qos normal set MaxTRESPerUser=cpu=4,gres/gpu=1 MaxWall=1-00:00:00
t sacctmgr show qos format=name,maxtresperuser%30,maxwall
