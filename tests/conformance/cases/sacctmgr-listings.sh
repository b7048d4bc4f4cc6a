# Default columns, conditions and mistakes.
t sacctmgr -P show user
t sacctmgr -nP show users withassoc
t sacctmgr -p list accounts
t sacctmgr -P -s show account
t sacctmgr -P show associations
t sacctmgr show qos
t sacctmgr show tres
t sacctmgr -P show assoc tree format=account,user,fairshare,maxjobs,maxsubmit,grptres,defaultqos
t sacctmgr -n -P show assoc where user=nobody format=account
t sacctmgr -n -P show user "$USER" format=defaultaccount
t sacctmgr -n -P show user "$USER" withassoc where cluster=fake format=user,account,partition,qos
t sacctmgr -P show qos normal format=name,maxtrespu,maxjobspu,maxsubmitpu,maxwall,flags,grptres,descr
t sacctmgr -P show cluster format=cluster,rpc,share,qos
t sacctmgr show cluster format=Cluster%-15,NodeCount
t sacctmgr show wckey
t sacctmgr show reservation
t sacctmgr show qos format=Name,Nonsense
t sacctmgr show assoc nonsense=1
t sacctmgr show nonsense
t sacctmgr nonsense
t sacctmgr -r add user someone
t only 'TrackWCKey|PurgeJob|VERSION|PrivateData' sacctmgr show config
