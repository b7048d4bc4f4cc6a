# Once a job has its nodes, its partition's way of sharing them can overrule what the job asked for.
# 26.05 has the same words in the job's variables and in accounting.
for setting in OverSubscribe={NO,EXCLUSIVE,YES:2,FORCE:2,FORCE:1} ExclusiveUser=YES ExclusiveTopo=YES; do
  partition=${setting//[=:]/-}
  scontrol create PartitionName=$partition Nodes=ALL $setting 2>/dev/null || continue
  for option in -Jplain --oversubscribe --exclusive --exclusive=user; do
    sbatch -Q -J "$option" -o %j.words -p $partition $option --wrap 'echo $SLURM_JOB_EXCLUSIVE $SLURM_JOB_OVERSUBSCRIBE'
  done
done
wait_until prints COMPLETED squeue -h -t all -o %T
wait_until prints COMPLETED sacct -nXP -o State
paste <(squeue -h -t all -S i -O JobID:/,Partition:/,Name:/,OverSubscribe:/,Exclusive: 2>/dev/null) \
  <(cat ?.words ??.words) <(sacct -nXP -o Exclusive,OverSubscribe 2>/dev/null)
