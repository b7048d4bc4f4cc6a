# Jobs in each state, and waiting for each reason.
state='.jobs[] | {job_id, job_state, state_reason, state_description, flags, hold, nodes, failed_node, restart_cnt,
  exit: [.exit_code.status[0], .exit_code.return_code.number, .exit_code.signal.name], placed: (.job_resources != null),
  billable: .billable_tres.number, tres_alloc_str, priority_by_partition}'
t sbatch -w node1 --wrap 'kill -SEGV $$'
t sbatch -w node1 -o /proc/none/out --wrap true
wait_done 1 2
for n in 3 4 5; do t sbatch -w node1 gate; done
t sbatch -w node4 --no-requeue gate
t sbatch -w node3 --exclusive -p batch gate
t sbatch -w node2 -p debug,batch --wrap 'trap "" TERM; ./gate'
wait_gate 3 4 5 6 7 8
t sbatch -w node3 gate
wait_reason 9 Resources
t sbatch -d afterok:1 gate
t sbatch -d afterany:7 gate
t sbatch -p debug -t 60 gate
t sbatch --begin=2050-01-01 gate
t scontrol suspend 3
t scancel -s STOP -f 4
t scontrol requeuehold State=SpecialExit 5
t scontrol update NodeName=node4 State=DOWN Reason=broken
t scancel 8
wait_state 5 SPECIAL_EXIT
wait_done 6
wait_reason 10 DependencyNeverSatisfied
wait_reason 12 PartitionTimeLimit
t json "$state" scontrol --json show jobs
t json '.jobs[] | {start_time, end_time, eligible_time}' squeue --json -j 13
t json '.jobs[] | select(.job_id == 7).job_resources' squeue --json
t json '[.nodes[].state]' scontrol --json show node 'node[1-3]'
wait_sacct 3 SUSPENDED
wait_sacct 8 CANCELLED
t json '.jobs | sort_by(.job_id)[] | [.job_id, .state.current, .exit_code.status, .exit_code.signal.name, .derived_exit_code.status,
  .failed_node, .hold, .restart_cnt, .kill_request_user, .time.limit.infinite]' sacct --json -D -j 1,2,3,4,5,6,7,8,9,13
t json '.jobs[].steps[] | [.step.id, .state, .exit_code.status, .exit_code.signal.name]' sacct --json -j 1,2,3,6
t scontrol update NodeName=node1 State=DRAIN Reason=repair
t scancel 9
t sbatch -w node1 gate
wait_until prints ReqNodeNotAvail sh -c 'squeue -h -j 14 -o %r | cut -d , -f 1'
t json '.jobs[] | {state_reason, state_description}' squeue --json -j 14
