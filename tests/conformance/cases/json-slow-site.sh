# Threads, licences, typed GPUs, billing weights and reservations.
# cluster: threads-by-cpu
t scontrol create reservation Reservation=now StartTime=now Duration=120 Users="$USER" Nodes=n2 Flags=MAINT,MAGNETIC,FLEX
t scontrol create reservation Reservation=later StartTime=2050-01-01 Duration=60 Accounts=root Licenses=ansys:1 \
  PartitionName=all NodeCnt=1 Flags=DAILY,PURGE_COMP=10,REPLACE_DOWN MaxStartDelay=5
t sbatch -w n1 -n 3 -L matlab:2 gate
wait_gate 1
t sbatch -w g1 --gres=gpu:a100:1 gate
wait_gate 2
t sbatch --reservation=now gate
wait_gate 3
wait_sacct 3.batch RUNNING
wait_until prints now sinfo -h -p all -t reserved -o %i
job='.jobs[] | {job_resources, billable_tres, licenses, licenses_allocated, resv_name, gres_detail, tres_alloc_str, flags}'
for version in v0.0.42 latest; do
  t json "$job" squeue --json=$version
  t json .reservations[] scontrol --json=$version show reservations
  t json .licenses scontrol --json=$version show licenses nosuch
done
t json '.nodes[] | {state, sockets, cores, threads, temporary_disk, specialized_memory, reservation, tres, tres_used, tres_weighted}' \
  scontrol --json show nodes
t json '.sinfo[] | {node, sockets, cores, threads, disk, reservation, resource_spec, gres}' sinfo --json
t json '.partitions[] | {tres, select_type, defaults}' scontrol --json show partitions
t json '.jobs[] | {tres, licenses, reservation, required}' sacct --json
t json '.TRES, .clusters' sacctmgr --json list tres
t json '.clusters[].tres' sacctmgr --json list clusters
