# Paths, queries and headers: what must be escaped, and which types are understood.
use_rest
short='del(.meta, .last_update) | map_values(if type == "array" then map(.name? // .) else . end)'
with() { http "$short" "$1" -H "X-SLURM-USER-TOKEN: $token" "${@:2}"; }
t with "$slurm/node/node[1-2]"
t with "$slurm/jobs/state?job_id=1,2"
t with "$slurm/jobs/state?job_id=1%2C2"
t with "$slurm//partition/debug/?flags=ALL&colour"
t with $slurm/partition/nowhere
t with $slurm/reservation/none
t with $slurm/licenses
t with "$slurm/nodes?update_time=4000000000"
t with "$slurm/jobs?update_time=4000000000"
t with "$slurm/jobs?update_time=soon"
t with $slurm/nodes -H 'Accept: text/html'
t with $slurm/nodes -H 'Authorization: Bearer another'
t with $slurm/job/submit -d '{"job": {}}'
t with $slurm/job/submit -d '{"job": {}}' -H 'Content-Type: application/json; charset=utf-8'
t with "$slurm/job/submit?a=1" -d '{"job": {}}' -H 'Content-Type: application/json'
t with $slurm/node/node1 -X DELETE
t with $slurm/reconfigure
t with /healthz
token=not-a-token
for path in job/1 jobs/state node/node1 partitions partition/debug reservations licenses diag; do
  t with $slurm/$path
done
t submit true
t with $slurm/job/1 -X DELETE
t env SLURM_JWT=$token squeue
t env SLURM_JWT=$token scontrol token
