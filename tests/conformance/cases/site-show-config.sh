# cluster: all-settings
shown='AccountingStorage(Enforce|TRES|Type)|AccountingStoreFlags|BatchStartTimeout|ClusterName|(Def|Max)Mem\w+'
shown+='|EnforcePartLimits|FirstJobId|GresTypes|JobDefaults|KillWait|Licenses|Max[A-Z]\w+|MessageTimeout|MinJobAge'
shown+='|OverTimeLimit|Preempt(Mode|Type)|Priority\w+|PrivateData|Propagate\w+|RequeueExit\w*|ResvOverRun'
shown+='|ReturnToService|SchedulerType|SelectType\w*|Slurm(ctl)?dTimeout|TreeWidth|UnkillableStepTimeout|FairShare\w+'
t only "^($shown) " scontrol show config
