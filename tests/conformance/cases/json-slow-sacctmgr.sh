# Accounts, users, associations, QOS, clusters and TRES. Each limit has a number of its own.
add() { sacctmgr -i -Q add "$@" >/dev/null; }
add qos low
add qos fast Priority=10 GraceTime=60 Preempt=low PreemptMode=requeue PreemptExemptTime=5 UsageFactor=2 UsageThreshold=0.5 \
  LimitFactor=1.5 Flags=DenyOnLimit,NoDecay,OverPartQOS,PartitionTimeLimit,RequiresReservation GrpJobs=1 GrpJobsAccrue=2 \
  GrpSubmitJobs=3 GrpWall=4 GrpTRES=cpu=5,mem=1G GrpTRESMins=cpu=6 GrpTRESRunMins=cpu=7 MaxJobsPerUser=8 \
  MaxJobsAccruePerUser=9 MaxSubmitJobsPerUser=10 MaxWall=11 MaxTRESPerJob=cpu=12 MaxTRESPerNode=cpu=13 MaxTRESMins=cpu=14 \
  MinPrioThresh=15 MaxJobsPerAccount=16 MaxJobsAccruePerAccount=17 MaxSubmitJobsPerAccount=18 MaxTRESPerAccount=cpu=19 \
  MaxTRESPerUser=cpu=20 MaxTRESRunMinsPerAccount=cpu=21 MaxTRESRunMinsPerUser=cpu=22 MinTRES=cpu=1
add account lab Description=Lab Organization=uni GrpJobs=1 GrpJobsAccrue=2 GrpSubmitJobs=3 GrpWall=4 GrpTRES=cpu=5 \
  GrpTRESMins=cpu=6 GrpTRESRunMins=cpu=7 MaxJobs=8 MaxJobsAccrue=9 MaxSubmitJobs=10 MaxWall=11 MaxTRES=cpu=12 \
  MaxTRESPerNode=cpu=13 MaxTRESMins=cpu=14 MinPrioThresh=15 Priority=16 Fairshare=17 QOS=fast,normal DefaultQOS=fast
add account team Parent=lab Fairshare=parent
add user daemon Account=team AdminLevel=operator
add user daemon Account=lab Partition=debug
add coordinator Account=lab Names=daemon
for version in $(squeue --json=list 2>/dev/null | sort | cut -d / -f 2); do
  t json '.associations[]' sacctmgr --json="$version" list associations account=lab
  t json '.qos[]' sacctmgr --json="$version" list qos fast
  t json '.users[]' sacctmgr --json="$version" list user daemon withassoc withcoord
  t json '.clusters[] | del(.controller.port)' sacctmgr --json="$version" list clusters
  t json '.pings' sacctmgr --json="$version" ping
done
t json '.associations[] | [.account, .user, .is_default, .shares_raw, .parent_account, .qos, .max.jobs.active.number]' \
  sacctmgr --json list associations account=team,root user=daemon,''
t json '.associations[] | [.qos, .default, .max.jobs.active.number]' sacctmgr --json list associations account=team woplimits
t json '.accounts[]' sacctmgr --json list accounts
t json '.accounts[]' sacctmgr --json list accounts lab,team withassoc withcoord
t json '.users[]' sacctmgr --json list user daemon
t json '.qos[]' sacctmgr --json -P -n list qos normal format=name
for what in tres wckeys 'user nosuch' 'cluster nosuch' 'qos format=nosuch' federation; do
  t json 'del(.meta)' sacctmgr --json list $what
done
