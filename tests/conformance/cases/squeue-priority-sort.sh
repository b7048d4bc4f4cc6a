# With --priority a pending job has a row for each partition, and the sort sees the partitions' priority.
t sbatch -b 2050-01-01 -p batch,debug gate
t sbatch -b 2050-01-01 -p debug gate
t sbatch -b 2050-01-01 -p batch gate
t sbatch -b 2050-01-01 -p debug,batch gate
for id in 1 2 3 4; do scontrol update JobId=$id Priority=$((id == 3 ? 500 : 100)); done
list() { squeue -h -o '%i:%P:%Q' "$@" | paste -sd ' ' -; }
listings() {
  local order
  for order in p,i -p,i Q,i -Q,i P,i i,P i,p i,-p; do t list --priority --sort="$order"; done
  t list --priority
  t list --sort=p,i
  t list --sort=-p,i
  t list --priority -p debug --sort=p,i
}
listings
t scontrol update PartitionName=debug PriorityTier=5
listings
t scontrol update PartitionName=batch PriorityTier=9
listings
t scontrol update PartitionName=batch PriorityTier=5 PriorityJobFactor=7
listings
