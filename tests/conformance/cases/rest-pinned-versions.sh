# In v0.0.42 and v0.0.44, which clients pin: whole records of a job with relative paths, and a heterogeneous job.
use_rest
t submit true '"name": "n", "standard_output": "o-%j", "standard_error": "e", "argv": ["x", "y"], "tasks": 2, "cpus_per_task": 2, "memory_per_node": 100, "time_limit": 5, "partition": "debug"'
rest_accounted 1 COMPLETED
rest_state 1 COMPLETED
for version in 42 44; do
  _meets /slurm/v0.0.$version/ping 'has("pings")' 2>/dev/null || continue
  t rest '.jobs[] | del(.job_resources) | whole' GET /slurm/v0.0.$version/job/1
  t rest '.jobs[] | del(.steps, .flags) | whole' GET /slurmdb/v0.0.$version/job/1
  t rest '.users[0].default' GET /slurmdb/v0.0.$version/user/$USER
done
part='"environment": ["A=1"], "current_working_directory": "/tmp", "hold": true'
t rest 'del(.meta)' POST $slurm/job/submit '{"script": "#!/bin/sh", "jobs": [{'"$part"'}, {'"$part"', "tasks": 2}]}'
t rest '[.jobs[] | [.job_id, .het_job_offset.number, .tasks.number]] | sort' GET $slurm/job/2
t rest 'del(.meta)' POST $slurm/job/submit '{"script": "#!/bin/sh", "jobs": [{'"$part"'}, {'"$part"', "partition": "x"}]}'
t submit true '"required_nodes": null'
t rest 'del(.meta)' DELETE $slurm/jobs '{"jobs": ["1"], "partition": "batch"}'
