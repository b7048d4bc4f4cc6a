# cluster: coordinator
mask '/DBD_FINI/d'  # a race on 26.05, after a refusal
m() { t sacctmgr -i "$@"; }
t sacctmgr -P show user "$USER" withcoord
m add user bin account=proj1
m add user sys account=others
m add account sub parent=proj1
m add account top
m add qos mine
m modify user bin account=proj1 set maxjobs=2
m modify user bin account=proj1 set maxjobs=20
m modify user daemon account=others set maxjobs=2
m modify account sub set maxjobs=2
m modify account others set maxjobs=2
m modify user bin set adminlevel=admin
m add coordinator account=sub names=bin
m delete user daemon account=others
m delete user bin account=proj1
m delete account sub
t sacctmgr -P show assoc account=others,proj1,sub format=account,user,maxjobs
