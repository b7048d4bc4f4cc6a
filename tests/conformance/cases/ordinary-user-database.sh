# cluster: ordinary-user
mask '/DBD_FINI/d'  # a race on 26.05, after a refusal
t only 'Enforce ' scontrol show config
t sacctmgr -P show user "$USER"
t sacctmgr -P show user daemon
t sacctmgr -n -s list user "$USER" format=account%20
t sacctmgr -P show account
t sacctmgr -P show assoc account=others,proj2,spent format=account,user,qos
t sacctmgr -P show assoc user=daemon format=account,user,qos
t sacctmgr -P show assoc account=proj1 format=account,qos
t sacctmgr -P show qos format=name
t sacctmgr -P show cluster format=cluster,qos
t sacctmgr -P show event format=event
t sshare -P -o account,user
t sshare -a -A others,proj2 -P -o account,user
t sshare -U -P -o account,user
t sacctmgr -i add account mine
t sacctmgr -i add qos mine
t sacctmgr -i add user bin account=proj1
t sacctmgr -i add coordinator account=proj1 names="$USER"
t sacctmgr -i modify qos high set priority=1
t sacctmgr -i modify account proj1 set maxjobs=1
t sacctmgr -i modify account proj1 set description=x
t sacctmgr -i modify user "$USER" set maxjobs=1
t sacctmgr -i modify user "$USER" set adminlevel=admin
t sacctmgr -i modify user daemon set defaultaccount=proj1
t sacctmgr -i delete qos secret
t sacctmgr -i delete account others
t sacctmgr -i delete user daemon
t sacctmgr -i delete user daemon account=proj1
t sacctmgr dump fake
echo 'Cluster - fake' >site.cfg
t sacctmgr -i load site.cfg
t sacctmgr -i modify user "$USER" set defaultaccount=proj2
t sbatch -H gate
t squeue -h -o '%a %q'
