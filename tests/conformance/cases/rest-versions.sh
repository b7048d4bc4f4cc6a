# A job's life in each version that the release has, and what each makes of a few mistakes.
use_rest
job='.jobs[] | {name, job_state, time_limit, comment, shared}'
id=0
for version in 40 41 42 43 44 45; do
  slurm=/slurm/v0.0.$version slurmdb=/slurmdb/v0.0.$version
  _meets $slurm/ping 'has("pings")' 2>/dev/null || continue
  t submit true '"name": 7, "hold": true, "time_limit": {"set": true, "number": "5", "unit": "m"}, "exclusive": ["true"]'
  id=$((id + 1))
  t rest 'del(.meta)' POST $slurm/job/$id '{"comment": "note", "power_flags": []}'
  t rest "$job" GET $slurm/job/$id
  t rest 'del(.meta)' DELETE $slurm/job/$id
  t rest 'del(.meta)' DELETE $slurm/job/$id
  t rest 'del(.meta)' GET "$slurm/jobs/state?job_id=$id"
  t submit true '"time_limit": "soon"'
  t rest 'del(.meta)' POST $slurm/job/99 '{"mail_type": ["SOMETIMES"]}'
  t rest 'del(.meta)' GET $slurmdb/ping
  t rest '{warnings, associations: [.accounts[].associations | length]}' GET "$slurmdb/accounts?with_assocs=true"
done
