# cluster: submit-limit
# The submit limit shows in the QOS; more conditions, and commands on stdin.
t sacctmgr -P show qos format=name,maxsubmit,maxsubmitpu,MaxSubmitJobsPerUser,maxjobs
t sacctmgr -n show qos
t sacctmgr -nP show assoc user="$USER" format=maxsubmit,maxjobs,partition,defaultqos,grpjobs,maxwall
t sacctmgr -nP list association where account=root cluster=fake format=user,share,qos%30
t sacctmgr -P show user "$USER" withassoc format=User,Account%-12,DefaultAccount,AdminLevel
t sacctmgr --noheader --parsable2 show account root format=Account,Description,Organization
t sacctmgr -P show account withcoord
t sacctmgr -P show user withassoc withcoord
t sacctmgr show assoc format=cluster,account tree
t sacctmgr -P show cluster fake format=cluster,maxjobs,defaultqos withfed
t sacctmgr -P show cluster withfed wolimits format=Federation,FedState
t sacctmgr show federation
t sacctmgr -Q -P show resource
t sacctmgr show problem
t sacctmgr list runawayjobs
t sacctmgr -P show user nobody
t sacctmgr -P show user names="$USER",nobody format=user,def
t sacctmgr -P show user format=User,DefaultA,Admin
t sacctmgr -P show tres format=type,id where type=cpu,mem
t sacctmgr ping
printf 'show qos format=name\nexit\n' >in
t sh -c 'sacctmgr -n <in'
t sacctmgr show
