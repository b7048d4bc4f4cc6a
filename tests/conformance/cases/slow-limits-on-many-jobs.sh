# cluster: enforced
n=0
# Each submits the same job three times.
in_qos() {
  manage add qos "q$((++n))" $1
  manage modify account root set qos+=q$n
  thrice -q q$n "${@:2}"
}
in_account() {
  manage add account "a$((++n))" $1
  manage add account "b$n" parent=a$n
  manage add user "$USER" account=b$n
  thrice -A b$n "${@:2}"
}
thrice() { fate "$@"; fate "$@"; fate "$@"; clear_queue; } 2>&1
t in_qos maxjobspu=2
t in_qos maxjobspa=2
t in_qos grpjobs=2
t in_qos maxsubmitjobspu=2
t in_qos maxsubmitjobspa=2
t in_qos grpsubmit=2
t in_qos 'maxsubmitjobspu=2 maxsubmitjobspa=2 grpsubmit=2'
t in_qos 'maxsubmitjobspu=2 maxsubmitjobspa=2'
t in_qos 'maxjobspu=2 maxjobspa=2 grpjobs=2'
t in_qos 'maxjobspu=2 maxjobspa=2 maxtrespu=cpu=2'
t in_qos maxtrespu=cpu=5 -n 2
t in_qos 'maxtrespu=cpu=5 flags=denyonlimit' -n 2
t in_qos maxtrespu=node=1 -n 2
t in_qos maxtrespu=mem=5G --mem=2G
t in_qos maxtrespu=gres/gpu=2 --gpus=1
t in_qos maxtrespu=cpu=9 --exclusive
t in_qos maxtrespa=cpu=5 -n 2
t in_qos grptres=cpu=5 -n 2
t in_qos 'grptres=cpu=5 maxtrespu=cpu=5 maxtrespa=cpu=5' -n 2
t in_qos 'maxtrespu=cpu=5 maxtrespa=cpu=5' -n 2
t in_qos grptresrunmins=cpu=25 -t 10
t in_qos maxtresrunminspu=cpu=25 -t 10
t in_qos maxtresrunminspa=cpu=25 -t 10
t in_qos grptresmins=cpu=25 -t 10
t in_account maxjobs=2
t in_account grpjobs=2
t in_account maxsubmit=2
t in_account grpsubmit=2
t in_account grptres=cpu=5 -n 2
t in_account grptres=node=1 -n 2
t in_account grptresrunmins=cpu=25 -t 10

# A job that waits for a limit holds up no other, and starts when there is room.
manage add qos one maxjobspu=1
manage add qos short maxwall=10 flags=denyonlimit
manage modify account root set qos+=one,short
first=$(sbatch --parsable -q one gate)
wait_state "$first" RUNNING
t fate -q one -J second
t fate -q one -J array -a 1-3
t fate -J free
scancel "$first"
wait_until prints RUNNING squeue -h -n second -o %T
manage modify qos one set maxjobspu=3
wait_until prints 2 sh -c 'squeue -h -n array -t R | wc -l'
wait_until prints QOSMaxJobsPerUserLimit squeue -h -n array -t PD -o %r
t squeue -r -S j,i -o '%j %K %T %r'
clear_queue

# A partition's QOS comes before the job's, unless that has OverPartQOS.
manage add qos part maxwall=20 maxjobspu=1 maxtres=cpu=2 maxsubmitjobspu=3
manage add qos wide maxwall=25 maxjobspu=2 maxtres=cpu=4,node=1
manage add qos over maxwall=25 maxjobspu=2 flags=overpartqos
manage add qos long flags=partitiontimelimit
manage modify account root set qos+=wide,over,long
t scontrol update partition=debug qos=part
t scontrol update partition=debug qos=nosuch
t thrice -p debug -q wide
t thrice -p debug -q over
t fate -p debug -q wide -n 3
t fate -p debug -q wide -N 2
t fate -p debug -q short -t 25
t fate -p debug -q short -t 15
t fate -p debug
t fate -p debug,batch
clear_queue
t scontrol update partition=debug qos=
t fate -p debug -q long -t 60
t fate -p debug -q long
