# Whole records of an srun's job, of an array's tasks, and of jobs that wait.
# cluster: extern-step
t srun -n 2 -J alone --time=5 sh -c 'exit 4'
wait_done 1
t json '.jobs[]' scontrol --json show job 1
t json '.jobs[]' sacct --json -j 1
t sbatch -N 4 --exclusive --wrap 'srun -c 2 -n 4 --mem 100 -J part ./gate'
wait_gate 2
t sbatch -a 1-3 -t 5 gate
wait_reason 3 Resources
t sbatch -d afterok:2 gate
wait_reason 4 Dependency
wait_sacct 4 PENDING
wait_sacct 2.0 RUNNING
t json '.jobs[]' squeue --json -t PD
t json '.jobs[].job_resources.nodes.allocation[0]' squeue --json -j 2
t json '.steps[] | del(.srun, .time.running)' scontrol --json show step 2
t json '.jobs | sort_by(.job_id)[]' sacct --json -j 3,4
t json '.jobs[] | del(.steps[:2])' sacct --json -j 2
t scancel 3
release
wait_done 2 3 4
t json '.jobs[] | {job_id, job_state, array_task_string, array_task_id, flags, tasks, dependency}' squeue --json -t all
t json '.jobs | sort_by(.job_id)[] | {job_id, state, array, time, flags}' sacct --json -j 3,4
