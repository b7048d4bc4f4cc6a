m() { t sacctmgr -i "$@"; }
m add qos high
m add qos High
m add qos Low,scavenge Priority=5 Description='For Idle nodes' Flags=DenyOnLimit,NoReserve MaxWall=1-12 MaxJobsPerUser=2 MaxSubmitJobsPerUser=4 MaxTRESPerUser=cpu=8,mem=16G GrpTRES=node=2
m add qos high,all GrpJobs=1 GrpJobsAccrue=2 GrpSubmit=3 GrpWall=90 GrpTRES=cpu=5,mem=1500,node=3,billing=2048 GrpTRESMins=cpu=6 GrpTRESRunMins=cpu=7 MaxJobsPA=8 MaxJobsPU=9 MaxJobsAccruePA=10 MaxJobsAccruePU=11 MaxSubmitJobsPA=12 MaxSubmitJobsPU=13 MaxTRESPA=cpu=14 MaxTRES=cpu=15 MaxTRESPerNode=cpu=16 MaxTRESPU=cpu=17 MaxTRESMins=cpu=18 MinTRES=cpu=19 MinPrioThresh=20 MaxWall=21 Priority=22 UsageFactor=2.5 UsageThreshold=0.5 LimitFactor=2 GraceTime=90 Preempt=low,high PreemptMode=requeue PreemptExemptTime=5 MaxTRESRunMinsPA=cpu=23 MaxTRESRunMinsPU=cpu=24
m add qos old GrpCPUs=1 GrpNodes=2 GrpMem=3G GrpCPUMins=4 MaxCPUs=5 MaxNodes=6 MaxCPUMins=7 MaxCPUsPerUser=8 MaxNodesPerUser=9 MinCPUs=10 MaxJobs=11 MaxSubmit=12
m add qos
m add qos bad Colour=red
m add qos bad MaxWall=soon
m add qos bad MaxJobsPU=many
m add qos bad Flags=nosuch
m add qos bad MaxTRES=gres/gpu=1
m add qos bad MaxTRES=cpu
m add qos bad Preempt=nosuch
t sacctmgr -P show qos
t sacctmgr show qos format=name,flags,grptres,maxwall,usagefactor,preempt
t sacctmgr -P show qos format=name,id,descr,grpcpus,grpmem,grpnodes,grpcpumins,maxcpus,maxnodes,maxcpumins,maxcpuspu,maxnodespu,mincpus,maxjobs,maxsubmit,minprio,limitfactor,grpjobsaccrue,maxjobsaccruepa,maxjobsaccruepu,maxjobsaccrue

m add account proj1
m add account proj1
m add account Science Description='The Faculty' Organization=Uni Fairshare=10 QOS=normal,high DefaultQOS=normal MaxJobs=4
m create account physics,chem parent=science GrpTRES=cpu=8,mem=10G
m add account proj1,proj2 cluster=fake
m add account name=full parent=physics GrpJobs=1 GrpJobsAccrue=2 GrpSubmit=3 GrpWall=90 GrpTRES=cpu=5 GrpTRESMins=cpu=6 GrpTRESRunMins=cpu=7 MaxJobs=8 MaxJobsAccrue=9 MaxSubmit=10 MaxTRES=cpu=11 MaxTRESPerNode=cpu=12 MaxTRESMins=cpu=13 MaxWall=14 MinPrioThresh=15 Priority=16 Fairshare=parent qos+=low DefaultQOS=low
m add account
m add account bad parent=nosuch
m add account bad cluster=nosuch
m add account bad qos=nosuch
m add account bad defaultqos=nosuch
m add account bad defaultqos=high
m add account bad Colour=red
m add account physics parent=proj1
t sacctmgr -P show account

m add user "$USER" account=proj1
m add user "$USER" account=proj1
m add user daemon account=physics,chem
m add user name=bin,sys account=chem,proj2 DefaultAccount=proj2 AdminLevel=operator MaxSubmit=3 qos=high,normal
m add user lp account=chem qos=high
m add user daemon account=proj1 partition=debug,batch MaxWall=10
m add user games DefaultAccount=full
m add user news account=proj2,nosuch Fairshare=4 Priority=3 DefaultQOS=normal
m add user news account=proj1,proj2
m add user nosuchuser account=proj1
m add user man
m add user man account=nosuch
m add user man account=proj1 defaultaccount=proj2
m add user account=proj1
m add user man account=proj1 Colour=red
m add user daemon account=proj2 defaultaccount=proj2
m add coordinator account=science names=daemon
m add coordinator account=science names=man
m add coordinator names=daemon
m add
m add thing
m add cluster fake
t sacctmgr -P show user withcoord
t sacctmgr -P show account withcoord
t sacctmgr -P show assoc
t sacctmgr -P show assoc format=id,parentid,parentname,account,user,partition,share,qos,qosraw,minprio,maxjobsaccrue,grpjobsaccrue,grpcpus,grpmem,maxcpus
t sacctmgr show assoc tree format=account,user,partition
t sacctmgr -P show assoc woplimits format=account,user,maxjobs,qos,defaultqos,priority,maxtres
t sacctmgr -P show assoc wopinfo format=account,user,parentid,parentname,maxjobs,qos,defaultqos
t sacctmgr -P show assoc withrawqos format=account,user,qos
t sacctmgr -P show assoc onlydefaults format=account,user,partition
t sacctmgr -P show assoc account=science withsubaccounts format=account,user
t sacctmgr -P show assoc qos=high format=account,user
t sacctmgr -P show assoc parent=science format=account,user
t sacctmgr -P show assoc partition=debug format=account,user
t sacctmgr -P show user daemon withassoc
t sacctmgr -P show account physics withassoc
t sacctmgr -n -s list user "$USER" format=account%20
t sacctmgr -P show cluster format=cluster,qos,share
