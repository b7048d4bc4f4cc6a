# The components of a heterogeneous job, and jobs in partitions that decide on sharing.
# cluster: backfill
t sbatch -n 1 -w node1 : -n 2 -w node2 --wrap 'srun ./gate : ./gate'
wait_gate 1
wait_sacct 1+1.0 RUNNING
t json '.jobs[] | {job_id, het_job_id, het_job_id_set, het_job_offset, batch_flag, standard_output, step_id,
  flags: (.flags - ["BACKFILL_ATTEMPTED", "SCHEDULING_ATTEMPTED"])}' squeue --json
t json '[.jobs[].job_id]' squeue --json --only-job-state
t json '[.jobs[].job_id]' scontrol --json show job 1
t json '[.steps[].id] | sort' squeue --json -s
t json '.jobs[] | {job_id, het, steps: [.steps[].step.id]}' sacct --json -j 1
for sharing in OverSubscribe=EXCLUSIVE OverSubscribe=FORCE:2 OverSubscribe=YES:2 ExclusiveUser=YES; do
  name=${sharing//[=:]/}
  scontrol create PartitionName="$name" Nodes=node3 "$sharing"
  id=$(sbatch --parsable -H -p "$name" gate)
  t json '.jobs[] | [.partition, .shared]' squeue --json=v0.0.42 -j "$id"
done
