m() { t sacctmgr -i "$@"; }
{
  sacctmgr -i add qos high
  sacctmgr -i add qos low
  sacctmgr -i add qos spare
  sacctmgr -i add account science qos=normal,high,low
  sacctmgr -i add account other qos=low defaultqos=low
  sacctmgr -i add account empty
  sacctmgr -i add account physics parent=science
  sacctmgr -i add user daemon account=physics
  sacctmgr -i add user daemon account=other
  sacctmgr -i add user bin account=science
  sacctmgr -i add user bin account=physics partition=debug
  sacctmgr -i add user sys account=other
  sacctmgr -i add user games account=other
  sacctmgr -i add user "$USER" account=other
  sacctmgr -i add coordinator account=other names=sys,games
} >/dev/null
m delete qos spare
m delete qos spare
m delete qos high
m delete qos low
m delete qos
m delete coordinator account=other names=sys
m delete coordinator account=other names=sys
m delete user daemon account=physics
m delete user daemon account=other
m delete user daemon account=other
m remove user sys
m delete user games account=other
m delete user man
m delete user
m delete user bin where partition=debug
m delete account empty
m delete account empty
m delete account root
m delete account
m delete account physics
m delete account science
m delete
m delete thing
t sacctmgr -P show user withcoord
t sacctmgr -P show account
t sacctmgr -P show assoc format=id,account,user,partition,qos
t sbatch -A other gate
wait_gate 1
wait_sacct 1 RUNNING
m delete user "$USER" account=other
m delete account other
release
wait_done 1
m delete user "$USER" account=other
t sacct -X -P -o jobid,account,associd,qos,qosraw
m add qos again
m add qos high
m add account empty
t sacctmgr -P show qos format=name,id

ask() { printf "$1" | sacctmgr "${@:2}"; }
t ask 'y\n' add account asked
t ask 'n\n' add account refused
t ask '\n' add qos refused
t ask 'y\n' add qos asked
t ask 'y\n' add user man account=asked
t ask 'n\n' add user nosuchuser account=asked
t ask 'n\n' modify account asked set MaxJobs=1
t ask 'y\n' modify user man set MaxJobs=1
t ask 'y\n' modify qos asked set Priority=1
t ask 'n\n' modify qos set Priority=1
t ask 'n\n' modify user set MaxJobs=1
t ask 'n\n' modify account set MaxJobs=1
t ask 'n\n' delete user man
t ask 'n\n' delete qos asked
t ask 'n\n' delete account empty
t ask 'n\n' add coordinator account=asked names=man
t ask 'add account one\nadd user lp account=one\nshow user lp\n' -i
t sacctmgr -P show account format=account
