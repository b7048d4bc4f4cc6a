# A partition that is down queues jobs; one that is draining refuses them.
t scontrol update PartitionName=debug State=DOWN
t sbatch -p debug --wrap true
wait_reason 1 PartitionDown
t scontrol update PartitionName=debug State=DRAIN
t sbatch -p debug --wrap true
t sbatch --test-only -p debug --wrap true
wait_done 1
t sbatch -p debug,batch --wrap true
wait_done 2
t sacct -X -n -P -o JobID,Partition,State,Timelimit
