# cluster: enforced
manage add qos short maxwall=10
manage add qos strict maxwall=10 maxtres=cpu=2 flags=denyonlimit
manage add qos one maxjobspu=1
manage add qos few maxtrespu=cpu=2
manage add qos gone
manage add account proj1 qos=normal,short,strict,one,few,gone
manage add account proj2 maxsubmit=0
manage add user "$USER" account=proj1,proj2
t fate -A proj1 -q short -t 20
t scontrol update job 1 timelimit=30
wait_state 1 RUNNING
t job_fields 1 JobState TimeLimit
t fate -A proj1 -q short -t 20
t scontrol update job 2 qos=strict
t scontrol update job 2 account=proj2
t scontrol update job 2 qos=normal
wait_state 2 RUNNING
t fate -A proj1 -q strict -H
t scontrol update job 3 timelimit=20
t scontrol update job 3 numtasks=3
t job_fields 3 TimeLimit NumTasks
t fate -A proj1 -q few -n 3
wait_sacct 4 PENDING
t sacct -X -j 4 -P -o state,qos,account
t timeout 3 srun -A proj1 -q few -n 3 true
t srun -A proj1 -q few -n 3 -I true
manage modify qos few set maxtrespu=cpu=-1
wait_state 4 RUNNING
clear_queue

# Behind a job that waits for nodes.
t fate -A proj1 -q one -N 4 --exclusive
t fate -A proj1 -q one
t fate -A proj1 -q few -n 3
manage modify qos few set maxtrespu=cpu=2
t fate -A proj1 -q strict --exclusive
clear_queue

# The job's QOS is taken away while it waits.
id=$(sbatch --parsable -H -A proj1 -q gone gate)
manage modify account proj1 set qos-=gone
t squeue -h -o '%T %r %q'
scontrol release "$id"
wait_until _has_fate "$id"
t squeue -h -o '%T %r %q'
clear_queue
manage modify account proj1 set qos+=gone
id=$(sbatch --parsable -b now+1hour -A proj1 -q gone gate)
t sacctmgr -i delete qos gone
t squeue -h -o '%T %r %q'
t scancel --qos=gone
t scancel -A proj1 --qos=nosuch
t squeue -h -q nosuch
t squeue -h -A nosuch
