# Which records each command's filters leave in its document, and in which order.
t sbatch -J done -n 2 --wrap 'srun true; srun -n 1 true'
wait_done 1
t sbatch -J many -a 1-5%1 -w node2 gate
wait_gate 3
t sbatch -J steps -w node1 -p debug --wrap 'srun ./gate'
wait_gate 4
t sbatch -J held -H -p debug,batch gate
wait_reason 2_5 JobArrayTaskLimit
wait_sacct 5 PENDING
jobs='[.jobs[] | [.job_id, .array_task_string, .array_task_id.number]], .warnings, .last_update.number'
for filter in '' '-t all' '-j 1' '-j 2' '-j 2_3' '-j 2_3,2_4' '-p debug -S -i' '-r -n many' '-w node2' '-P -t PD' '-O nosuch -j 5,4'; do
  t json "$jobs" squeue --json $filter
done
for filter in '-t R' '-j 2_3' '-j 1,2_1' '-j 99'; do
  t json '[.jobs[].job_id], .warnings' squeue --json --only-job-state $filter
done
for id in 2 2_9 4 abc; do t json "$jobs" scontrol --json show job $id; done
steps='[.steps[].id], (.warnings | length), .last_update.number'
for filter in -s '-s -j 4' '--steps=4.0' '-s -n nosuch -p nosuch'; do t json "$steps" squeue --json $filter; done
for id in 4.batch 4.7 5 99 x; do t json "$steps" scontrol --json show step $id; done
for filter in '-X -j 1' '-j 1.0,1.batch' '-j 2 --array' '-j 2_3' '-s R' '-N node2' '--name=done -P -n -b' '-j 1 -o nosuch'; do
  t json '[.jobs[] | [.job_id, .array, [.steps[].step.id]]]' sacct --json $filter
done
for filter in -s -l '-N -o %n' '-t down' -R '-S -N -p batch' -T; do
  t json '[.sinfo[] | [.partition.name, .node.state, .nodes.nodes, (.nodes.hostnames | length), .memory.allocated]]' sinfo --json $filter
done
t json '.sinfo[0] | del(.partition)' sinfo --json -d
for names in node9,node1 node3,node1 'node['; do t json '[.nodes[].name], .warnings' scontrol --json show node "$names"; done
