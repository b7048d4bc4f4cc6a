mask 's/in usec=.*/in usec=N/' '/Database is busy/d'
m() { t sacctmgr -i "$@"; }
body() { grep -v '^#' "$1"; }
cat >site.cfg <<'CFG'
# Two groups.
Cluster - 'fake':Fairshare=1:QOS='normal'
Parent - 'root'
User - 'root':DefaultAccount='root':AdminLevel='Administrator':Fairshare=1
Account - 'science':Description='the faculty':Organization='uni':Fairshare=10:GrpTRES=cpu=8,mem=4096:MaxJobs=4:QOS='+high'
Account - other

Parent - 'science'
Account - 'physics':Description='physics':Organization='science':Fairshare=1:MaxWallDurationPerJob=60:DefaultQOS='high'
User - 'bin':DefaultAccount='science':Coordinator='physics':Fairshare=2
Parent - 'physics'
User - 'daemon':DefaultAccount='physics':AdminLevel='Operator':Fairshare=1:MaxSubmitJobs=5
User - 'bin':Partition='debug':DefaultAccount='science':Fairshare=1:QOS='high'
CFG
sed -i "s/^User - 'root'/User - '$USER'/" site.cfg
m add qos high priority=10 maxwall=60 flags=denyonlimit maxtrespu=cpu=4
m load site.cfg
t sacctmgr -P show assoc format=id,account,user,partition,share,grptres,maxjobs,maxsubmit,maxwall,qos,defaultqos
t sacctmgr -P show user withcoord
t sacctmgr -P show account
m load file=site.cfg
sed -i 's/MaxJobs=4/MaxJobs=6/; s/the faculty/a faculty/; s/Operator/None/; s/MaxSubmitJobs=5/MaxSubmitJobs=7:QOS=+normal/' site.cfg
m load file=site.cfg
sed "s/cpu=8/cpu=9/; s/Fairshare=10/Fairshare=11:MaxSubmitJobs=3:MaxTRESPerJob=cpu=2/; s/PerJob=60/PerJob=90/; s/'uni'/'college'/; s/DefaultAccount='science'/DefaultAccount='physics'/" site.cfg >more.cfg
m load more.cfg
m modify account other set GrpJobs=1 GrpJobsAccrue=2 GrpSubmit=3 GrpWall=90 GrpTRES=cpu=5,mem=2G GrpTRESMins=cpu=6 GrpTRESRunMins=cpu=7 MaxJobs=8 MaxJobsAccrue=9 MaxSubmit=10 MaxTRES=cpu=11 MaxTRESPerNode=cpu=12 MaxTRESMins=cpu=13 MaxWall=14 MinPrioThresh=15 Priority=16 Fairshare=parent
m add qos all GrpJobs=1 GrpJobsAccrue=2 GrpSubmit=3 GrpWall=90 GrpTRES=cpu=5,mem=1500 GrpTRESMins=cpu=6 GrpTRESRunMins=cpu=7 MaxJobsPA=8 MaxJobsPU=9 MaxJobsAccruePA=10 MaxJobsAccruePU=11 MaxSubmitJobsPA=12 MaxSubmitJobsPU=13 MaxTRESPA=cpu=14 MaxTRES=cpu=15 MaxTRESPerNode=cpu=16 MaxTRESPU=cpu=17 MaxTRESMins=cpu=18 MinTRES=cpu=19 MinPrioThresh=20 MaxWall=21 Priority=22 UsageFactor=2.5 UsageThreshold=0.5 LimitFactor=2 GraceTime=90 Preempt=high PreemptMode=requeue PreemptExemptTime=5 MaxTRESRunMinsPA=cpu=23 MaxTRESRunMinsPU=cpu=24
t sacctmgr dump fake file=out.cfg
t body out.cfg
m dump fake 2>&1 | head -n 2
t cmp out.cfg fake.cfg
t sacctmgr dump
t sacctmgr dump nosuch
t sacctmgr dump fake file=no/such/folder
m load
m load nosuch.cfg
try() { printf '%s\n' "$@" >try.cfg; sacctmgr -i load try.cfg; }
t try "Parent - root" "Account - lost"
t try "Cluster - fake" "Account - lost"
t try "Cluster - fake" "Parent - nosuch" "Account - lost"
t try "Cluster - fake" "Parent - root" "Thing - lost"
t try "Cluster - fake" "Parent - root" "Account lost"
t try "Cluster - fake" "Parent - root" "Account - lost:Colour=red"
t try "Cluster - fake" "Parent - root" "Account - lost:QOS=nosuch"
t try "QOS - 'fresh':Priority=3:MaxWallDurationPerJob=5" "Cluster - fake" "Parent - root" "Account - found:QOS=fresh"
t sacctmgr -P show account format=account
t sacctmgr -P show qos format=name,priority,maxwall
