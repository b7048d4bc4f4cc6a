# Lines without a name in a file for `load`, and RawUsage beside other settings.
for line in 'User -' 'Account -' 'Parent -' "Parent - ''" 'User - :Fairshare=2' 'Account - :Fairshare=2'; do
  printf 'Cluster - fake\nParent - root\n%s\n' "$line" | tee site.cfg | tail -n 1
  t sacctmgr -i load site.cfg
done
manage add account science
manage add user daemon account=science
t sacctmgr -i modify account science set RawUsage=0 MaxJobs=3 Description=other
t sacctmgr -i modify qos normal set MaxJobs=3 RawUsage=0
t sacctmgr -i modify user daemon set RawUsage=0
t sacctmgr -i modify user daemon set RawUsage=1
t sacctmgr -i modify user daemon account=science set RawUsage=0 MaxJobs=3
t sacctmgr -i modify cluster fake set RawUsage=0
t sacctmgr -nP show assoc format=account,user,maxjobs
t sacctmgr -nP show account
t sacctmgr -nP show qos format=name,maxjobs
