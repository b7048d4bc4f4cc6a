# What the keys of a submission come to, as scontrol shows them, and what the script then finds.
use_rest
id=0
held() { t rest .errors POST $slurm/job/submit '{"job": {"hold": true, "script": "#!/bin/sh", "environment": ["A=1"], "current_working_directory": "/tmp", '"$1"'}}' >/dev/null; id=$((id + 1)); echo "$1"; job_fields $id "${@:2}"; }
held '"name": "a", "tasks": 4, "cpus_per_task": 2, "memory_per_cpu": "1G"' JobName NumTasks NumCPUs CPUs/Task MinMemoryCPU
held '"nodes": "2-3", "tasks_per_node": 2, "memory_per_node": {"set": true, "number": 500}' NumNodes NtasksPerN:B:S:C MinMemoryNode
held '"required_nodes": ["node2", "node1"], "excluded_nodes": ["node4"], "partition": "debug,batch"' ReqNodeList ExcNodeList Partition TimeLimit
held '"time_limit": {"number": 5}, "time_minimum": 2, "nice": 10, "requeue": false, "comment": "c"' TimeLimit TimeMin Nice Requeue Comment
held '"begin_time": "2050-01-01T10:00:00", "deadline": 2600000000, "time_limit": 90' EligibleTime Deadline TimeLimit
held '"mail_type": ["END", "TIME=90%"], "mail_user": "m@example.org", "shared": ["none"], "flags": ["KILL_INVALID_DEPENDENCY"]' MailType MailUser OverSubscribe KillOInInvalidDependent
held '"standard_output": "o.txt", "standard_error": "/tmp/e.txt", "argv": ["run.sh", "x"], "array": "1-3%2"' StdOut StdErr Command ArrayTaskId
t submit 'echo "$# $1 $A $SLURM_NTASKS ${SLURM_CPUS_PER_TASK-unset} ${SLURM_SUBMIT_DIR-unset} ${SLURM_JOB_NAME-unset} ${HOME-unset}"
#SBATCH --job-name=unread' '"argv": ["s", "one two"], "environment": ["A=b=c"], "tasks": 2, "cpus_per_task": 2, "standard_output": "out"'
rest_accounted 8 COMPLETED
t cat out
t rest '.jobs[].name' GET $slurm/job/8
t rest '.jobs[].name' GET $slurmdb/job/8
t squeue -h -t all -j 8 -o %j
