# Signals, cancelling by a filter, and the tasks of an array.
use_rest
states='[.jobs[] | "\(.job_id) \(.job_state[0]) \(.array_task_string)"] | sort'
t submit 'trap "echo caught >caught" USR1; ./gate & wait; wait' '"name": "runs"'
t submit true '"hold": true, "name": "held"'
t submit true '"hold": true, "name": "held", "partition": "debug"'
t submit true '"hold": true, "array": "1-3"'
wait_gate 1
t rest 'del(.meta)' DELETE "$slurm/job/1?signal=USR1&flags=BATCH_JOB"
wait_until test -s caught
t rest 'del(.meta)' DELETE "$slurm/job/2?signal=TERM"
t rest 'del(.meta)' DELETE $slurm/job/4_2
t rest 'del(.meta)' DELETE $slurm/job/4_9
t rest 'del(.meta)' POST $slurm/job/4_1 '{"comment": "c"}'
t rest 'del(.meta)' DELETE $slurm/jobs '{"job_name": "held", "partition": "debug"}'
t rest "$states" GET $slurm/jobs
t rest 'del(.meta)' DELETE $slurm/jobs '{}'
t rest 'del(.meta)' DELETE $slurm/jobs '{"jobs": ["2"], "flags": ["VERBOSE"]}'
t rest 'del(.meta)' DELETE $slurm/jobs '{"jobs": ["4", 99, "3"]}'
t rest 'del(.meta)' DELETE "$slurm/job/1?signal=NOSUCH"
rest_state 1 CANCELLED
