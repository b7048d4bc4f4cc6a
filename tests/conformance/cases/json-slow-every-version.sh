# The documents of the controller and of sacct, in each API version that the release has.
# cluster: gpus
t sbatch -J done -w node1 -o 'o.%j' -e 'e.%x' --wrap 'srun -t 5 -o s.%j.%s true'
wait_done 1
t sbatch -J part -w node2 -n 3 --mem 600 --wrap 'srun -n 1 --exact --mem 200 -o s.%J ./gate'
t sbatch -J gpu -w node3 --gres=gpu:1 gate
wait_gate 2 3
t sbatch -H -a 1-2 gate
for version in $(squeue --json=list 2>/dev/null | sort | cut -d / -f 2); do
  t json '.jobs[1], (.jobs[0, 2] | {job_id, job_resources})' squeue --json="$version"
  t json .jobs squeue --json="$version" --only-job-state
  t json '(.steps[1] | del(.srun, .time.running, .tres.per)), .warnings' scontrol --json="$version" show steps
  t json .nodes scontrol --json="$version" show node node3
  t json .sinfo sinfo --json="$version" -n node3 -p batch
  t json '.jobs[0] | del(.steps[0])' sacct --json="$version" -j 1
  t json '.statistics | map_values(if type == "array" then .[:1] | map(map_values(type)) else type end)' sdiag --json="$version"
done
