m() { t sacctmgr -i "$@"; }
{
  sacctmgr -i add qos high
  sacctmgr -i add qos low
  sacctmgr -i add account science
  sacctmgr -i add account other
  sacctmgr -i add account physics parent=science
  sacctmgr -i add user daemon account=physics
  sacctmgr -i add user daemon account=other
  sacctmgr -i add user bin account=science
  sacctmgr -i add user bin account=physics partition=debug
} >/dev/null
m modify qos high set Priority=10 MaxTRESPU=cpu=4,node=2 Flags=DenyOnLimit
m modify qos high set Priority=10
m modify qos where name=high,low set MaxWall=1:00:00 Description=Changed
m update qos high set MaxTRESPU=node=-1,mem=1G MaxWall=-1 Flags+=OverPartQOS
m modify qos high set Flags-=DenyOnLimit Preempt=low
t sacctmgr -P show qos format=name,descr,priority,flags,maxwall,maxtrespu,preempt
m modify qos high set Flags=-1 Priority=-1 Preempt=
m modify qos nosuch set Priority=1
m modify qos high
m modify qos high Priority=3
m modify qos high set Colour=red
m modify qos set GrpJobs=7
t sacctmgr -P show qos format=name,descr,priority,flags,grpjobs,preempt

m modify account science set Description=Faculty Organization=Uni
m modify account science set MaxJobs=3 GrpTRES=cpu=8 Fairshare=5
m modify account where name=science set qos+=high
m modify account physics set qos+=low qos-=normal DefaultQOS=low
m modify account other set Description=Rest MaxWall=30
m modify account other set DefaultQOS=high
m modify account nosuch set MaxJobs=1
m modify account nosuch set Description=x
m modify account science
m modify account science set Colour=red
m modify account root set MaxSubmit=100
t sacctmgr -P show assoc format=account,user,partition,share,maxjobs,maxsubmit,maxwall,grptres,qos,defaultqos
m modify account other set parent=science
m modify account other set parent=nosuch
m modify account other set parent=other
m modify account science set MaxJobs=-1 GrpTRES=cpu=-1 Fairshare=-1
t sacctmgr -P show account

m modify user daemon set MaxJobs=2
m modify user daemon set MaxJobs=2
m modify user where name=daemon account=other set qos=high,low DefaultQOS=high
m modify user daemon where account=other set qos-=low
m modify user daemon account=other set qos=normal
m modify user bin where partition=debug set MaxTRES=cpu=2
m modify user daemon set DefaultAccount=other
m modify user daemon set DefaultAccount=science
m modify user daemon,bin set AdminLevel=Operator
m modify user bin set AdminLevel=none Fairshare=parent
m modify user man set MaxJobs=1
m modify user man set AdminLevel=admin
m modify user daemon where account=science set MaxJobs=1
m modify user daemon set qos=nosuch
m modify user daemon
m modify user "$USER" set qos+=high
m modify cluster fake set qos+=low
m modify
m modify thing
t sacctmgr -P show user
t sacctmgr -P show assoc format=account,user,partition,parentname,share,maxjobs,maxtres,qos,defaultqos
t sacctmgr -P show assoc woplimits format=account,user,partition,qos,defaultqos
m modify user daemon account=other set qos= DefaultQOS=-1
t sacctmgr -P show assoc user=daemon format=account,qos,defaultqos
m modify account science set RawUsage=0
t sacctmgr -iQ modify qos low set Priority=4
t sacctmgr -iQ add account quiet
t sacctmgr -iQ add user man account=quiet
t sacctmgr -iQ delete user man
