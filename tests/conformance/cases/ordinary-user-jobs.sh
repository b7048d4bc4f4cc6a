# cluster: ordinary-user
t sbatch -b now+1hour -t 20 gate
t sbatch -H -A others gate
t sbatch -H -A root gate
t sbatch -H -q secret gate
t sbatch -H -A proj2 -q high gate
t sbatch -H --nice=-5 gate
t sbatch -H --priority=100 gate
t sbatch -H --priority=TOP gate
t sbatch -H --uid=daemon gate
t sbatch -H --gid=daemon gate
t sbatch -H --reboot gate
t scontrol update job 1 timelimit=30
t scontrol update job 1 timelimit=15
t scontrol update job 1 timelimit=+1
t scontrol update job 1 qos=secret
t scontrol update job 1 qos=short
t scontrol update job 1 qos=high
t scontrol update job 1 account=proj2
t scontrol update job 1 account=others
t scontrol update job 1 nice=-1
t scontrol update job 1 nice=10
t scontrol update job 1 nice=5
t scontrol update job 1 admincomment=x
t scontrol update job 1 sitefactor=1
t scontrol update job 1 comment=x
t scontrol update job 1 deadline=2050-01-01
t scontrol update job 1 partition=debug
t job_fields 1 Account QOS TimeLimit Nice
t scontrol update job 1 priority=4294967000
t scontrol top 1
t scontrol hold 1
t job_fields 1 Reason Priority
t scontrol release 1
t scontrol update job 1 priority=1
t job_fields 1 Priority
t scontrol update job 1 priority=0
t job_fields 1 Reason
t scontrol release 1
clear_queue
# while_held CHANGE: why a job that its user holds waits after this change, and whether they can release it.
while_held() {
  local id
  id=$(sbatch --parsable -H -t 20 gate)
  scontrol update job "$id" "$1"
  job_fields "$id" Reason
  scontrol release "$id"
  clear_queue
}
for change in timelimit=10 qos=high account=proj2 nice=5 comment=x qos=short timelimit=+1; do t while_held $change; done
t sbatch -q short -b now+1hour -t 5 gate
id=$(squeue -h -o %i)
t scontrol update job "$id" timelimit=20
t scontrol update job "$id" qos=normal timelimit=40
t scontrol update job "$id" qos=normal partition=debug timelimit=40
clear_queue
t sbatch -Q -b now+1hour --priority=100 gate
t prints 100 squeue -h -o %Q
clear_queue
id=$(sbatch --parsable -t 20 gate)
wait_gate "$id"
mask "s/\\b$id\\b/ID/"
t scontrol update job "$id" timelimit=30
t scontrol update job "$id" timelimit=10
t scontrol update job "$id" endtime=2050-01-01
t scontrol update job "$id" qos=high
t scontrol suspend "$id"
t scontrol resume "$id"
t scontrol notify "$id" hello
t scontrol requeuehold "$id"
wait_state "$id" PENDING
t job_fields "$id" Reason
t scontrol release "$id"
t scontrol update node=node1 state=drain reason=x
t scontrol update partition=debug state=down
t scontrol create partition=mine
t scontrol delete partition=debug
t scontrol reconfigure
t scontrol setdebug 3
t scontrol setdebugflags +backfill
t scontrol schedloglevel 1
t scontrol fsdampeningfactor 2
clear_queue
# With `safe`, a job starts only if it can end within its account's minutes.
t fate -A spent -t 30
t fate -A spent -t 10
t fate -A spent -t 10
t fate -A spent -t 10
t fate -A spent
