# A partition's TRESBillingWeights set the billing of its jobs.
t scontrol update PartitionName=debug TRESBillingWeights=CPU=1.5,Mem=0.25G,Node=2
t sbatch -p debug -c 3 --mem=4G gate
t sbatch -p batch -c 3 --mem=4G gate
t sbatch -H -p debug -N 2 --mem=6G gate
wait_gate 1 2
t squeue -h -S i -O 'JobID:|,tres-alloc:'
t node_fields node1 CfgTRES AllocTRES
t node_fields node4 CfgTRES
release
wait_done 1 2
t sacct -X -n -P -j 1,2 -o JobID,ReqTRES,AllocTRES
