# cluster: enforced
m() { t sacctmgr -i "$@"; }
m add qos gpu MaxTRESPerUser=gres/gpu=2,cpu=16,mem=1T,gres/gpu:a100=1 MinTRESPerJob=gres/gpu=1 MaxWall=2-00:00:00 Priority=100 Flags=OverPartQOS,DenyOnLimit,NoDecay,PartitionTimeLimit,NoReserve,PartitionMaxNodes,PartitionMinNodes
m add qos name=debug MaxWallDurationPerJob=00:30:00 MaxJobs=1 MaxSubmitJobs=2 GrpSubmitJobs=9 MaxTRESPerJob=node=1 UsageFactor=0
m add qos cleared MaxWall=-1 MaxJobsPU=-1 MaxTRES=cpu=-1 Priority=-1 GrpTRESMins=cpu=100000,mem=4096,gres/gpu=2048
m add qos quoted 'Description="Two words"' MaxTRES=CPU=2,Mem=512M,billing=2k MaxWall=90:30
t sacctmgr -P show qos format=name,descr,flags,maxwall,maxtres,maxtrespu,mintres,grptresmins,usagefactor,priority
t sacctmgr show qos gpu,debug format=name%8,priority,maxwall,maxtrespu%50
m add account lab Cluster=fake Description=Lab Parent=root
m add account cleared MaxJobs=-1 MaxWall=-1 Fairshare=-1 GrpTRES=cpu=-1 Priority=-1
m add account sub parent=lab QosLevel=gpu,debug,normal MaxSubmitJobs=7 GrpTRES=gres/gpu=2,node=2 MaxTRESPerJob=cpu=4
m add user daemon Account=lab Cluster=fake
m add user bin Accounts=sub Fairshare=parent DefaultQOS=debug qos-=gpu
m add user bin Account=sub Partition=debug
m add user bin Account=lab AdminLevel=admin
m add user sys Account=lab AdminLevel=boss
m add user lp Account=lab cluster=nosuch
m modify user name=daemon set QOS+=gpu,debug
m modify user daemon where cluster=fake set GrpTRES=cpu=4 Priority=7
m modify user where account=sub set MaxWall=1:00:00
m modify user daemon where account=lab set qos-=normal defaultqos=gpu
m modify account where account=lab set GrpTRESMins=cpu=600
m modify account lab set Fairshare=20
m modify account lab set Priority=3
m modify account lab where cluster=fake set MaxTRESPerJob=cpu=8,mem=4G
m modify account lab,sub set GrpJobs=5
m modify account sub set qos-=gpu
m modify account lab set qos=normal,debug
m modify account lab set MaxWall=soon
m modify account lab set MaxJobs=many
m modify account lab set GrpTRES=nosuch=1
m modify user bin set DefaultAccount=lab where cluster=fake
m modify user bin set DefaultAccount=nosuch
m modify qos normal set MaxWall=7-0 MaxTRESPerUser=cpu=12
m modify qos name=debug set GrpTRES=cpu=8 GraceTime=30 UsageFactor=-1 Flags=NoReserve
m modify qos debug set RawUsage=0
m modify cluster fake set MaxJobs=50
t sacctmgr -P show assoc format=id,account,user,partition,share,priority,grpjobs,grptres,grptresmins,maxjobs,maxtres,maxsubmit,maxwall,qos,defaultqos
t sacctmgr -P show assoc format=account,user,lineage
t sacctmgr -P show assoc format=account,user,flags
t sacctmgr -P show assoc withrawqos woplimits format=account,user,qos
t sacctmgr -nP show assoc where user=bin format=account,partition,qos
t sacctmgr -nP show assoc where account=sub user= format=account,user
t sacctmgr -nP show assoc defaultqos=debug format=account,user
t sacctmgr -P show user withassoc where account=sub format=user,account,defaultaccount,partition
t sacctmgr -P show user adminlevel=admin
t sacctmgr -P show user defaultaccount=lab
t sacctmgr -P show account withassoc where user=bin format=account,user,qos
t sacctmgr -P show account organization=lab
t sacctmgr -P show cluster format=cluster,maxjobs,qos
t sacctmgr show tres
t sshare -a -P -o account,user,rawshares,grptresmins
t sshare -P -A lab -o account,tresrunmins,grptresraw
m delete account lab,cleared where cluster=nosuch
m add user sys account=cleared
m delete account lab
m delete user sys
m modify qos debug set maxsubmitpu=1
m modify qos debug set maxsubmitpa=1
m modify user daemon set Comment=Hello
t sacctmgr -P show assoc user=daemon format=user,qos,comment
m delete user where name=bin account=sub
m add user bin account=sub
m delete account name=cleared cluster=fake
m add account cleared
m delete account lab
m delete qos where name=cleared,quoted
t sacctmgr -P show assoc format=id,account,user,partition,maxwall
t sacctmgr -P show account
t sacctmgr -P show user
t sacctmgr -ir add account nothing
