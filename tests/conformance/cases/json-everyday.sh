# What changes in a job's records as it is updated, runs and ends. Then arrays, and nodes that are out.
# The accrue time, and the reason in accounting, depend on when the scheduler has looked at the job.
all() { scontrol --json show job "$1" | jq '{jobs: [.jobs[0]]}' >"$2"; }
changes() {
  all "$1" after
  t json '.jobs[0] as $before | .jobs[1] | with_entries(select(.value != $before[.key])) | del(.accrue_time)' jq -s '{jobs: map(.jobs[0])}' before after
  mv after before
}
t sbatch -H -N 2 -n 4 -t 30 --wrap 'srun ./gate; exit 200'
all 1 before
t scontrol update JobId=1 JobName=new Partition=debug TimeLimit=20 MinMemoryNode=300 Comment=note Nice=5 Features= ExcNodeList=node4
changes 1
t scontrol release 1
wait_gate 1
wait_sacct 1.0 RUNNING
changes 1
release
wait_done 1
changes 1
t json '.jobs[] | del(.state.reason)' sacct --json -j 1
t sbatch -a 1-3%1 -w node3 -J tasks --wrap 'exit $((SLURM_ARRAY_TASK_ID - 1))'
wait_done 2
t json '.jobs | sort_by(.job_id)[] | del(.job_resources, .accrue_time)' scontrol --json show job 2
t json '.jobs | sort_by(.job_id)[] | del(.steps)' sacct --json -j 2
t sbatch -w node1 gate other
wait_gate 5
t sbatch -w node1 -c 2 gate other
wait_gate 6
t sbatch -d afterok:6 --kill-on-invalid-dep=yes gate
wait_sacct 7 PENDING
t scancel 6
wait_done 6 7
t json '.jobs[]' squeue --json -t all -j 6,7
t json '.jobs[]' sacct --json -j 7
t scontrol update NodeName=node1 State=DRAIN Reason=repair
t json '.sinfo[] | del(.partition)' sinfo --json -R
