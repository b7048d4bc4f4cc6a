# cluster: no-accounting
t sbatch gate
wait_gate 1
t json '.meta.plugin, (.jobs[] | {account, qos, association_id, flags, billable_tres, tres_alloc_str})' squeue --json
t sacct --json
