# What each setting changes in a partition's record, and in a node's.
t scontrol create PartitionName=a Nodes='node[2-3]' AllowAccounts=root DenyQos=normal AllowGroups=root AllocNodes=node1 \
  Alternate=batch DefaultTime=10 MaxTime=1-0 DefMemPerCPU=100 MaxMemPerNode=4000 MaxNodes=2 Hidden=YES RootOnly=YES \
  DisableRootJobs=YES ReqResv=YES LLN=YES OverSubscribe=FORCE:3 PriorityTier=5 PriorityJobFactor=7 GraceTime=9 \
  OverTimeLimit=4 PreemptMode=REQUEUE MaxCPUsPerNode=3 MaxCPUsPerSocket=2 QOS=normal State=DRAIN CpuBind=core ExclusiveUser=YES
t scontrol create PartitionName=b Nodes=node1 DefMemPerNode=100 MaxMemPerCPU=400 OverSubscribe=EXCLUSIVE State=INACTIVE \
  OverTimeLimit=UNLIMITED DefaultTime=UNLIMITED CpuBind=off
t scontrol create PartitionName=c OverSubscribe=YES:2 DenyAccounts=root AllowQos=normal CpuBind=ldom,verbose
changed='.partitions[0] as $plain | .partitions[2:][] | with_entries(select(.value != $plain[.key]))'
t json "$changed" scontrol --json -a show partitions
t json "$changed | {name, cpus, defaults, maximums}" scontrol --json=v0.0.42 -a show partitions
t scontrol update NodeName=node2 Comment=note Extra=more CpuBind=thread Weight=5 State=FAIL Reason=fan
t json '.nodes[] | {comment, extra, cpu_binding, weight, state, reason}' scontrol --json show node node2
