# How a version and a language are chosen, and what the document says of its command.
t sbatch -H --wrap true
for parser in '' 42 data_parser/v0.0.42 latest+fast v0.0.41,v0.0.42; do
  t json .meta.plugin.data_parser squeue --json="$parser"
done
for command in sacct sinfo sdiag 'scontrol ping' 'scontrol show node' 'scontrol hold 1' 'sacctmgr list qos' 'sacctmgr ping'; do
  t $command --json=v0.0.30
done
t squeue --yaml=v0.0.30
t sorted scontrol --json=list
for command in 'squeue -j 1' 'squeue --yaml -t all' 'sacct -X' sinfo sdiag 'scontrol -d show job 1' 'sacctmgr -n list user root withassoc'; do
  t json .meta.command $command --json
done
t only ^CLUSTER sinfo --json -M fake
t scontrol --json show hostnames 'a[1-2]'
mask 's/("?(hostname|group)"?: ?(!!str )?)"?[^",]+"?/\1NAME/g' 's/("?latency"?: ?(!!int )?)[0-9]+/\1#/'
t env SLURM_JSON=compact scontrol --json=v0.0.42 ping
t scontrol --yaml=v0.0.42 ping
t scontrol update JobId=1 Comment='é: #a "b"' JobName=true
t only 'str (comment|name|job_resources|gres_detail|billable_tres):|!!float' squeue --yaml
t only '"(comment|name)"' squeue --json
