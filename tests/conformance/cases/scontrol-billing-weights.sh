# Which TRESBillingWeights a partition takes, and what is left after one that it refuses.
for weights in cpu=abc cpu=2 cpu=abc CPU=1.5,Mem=0.25G mem=1g mem=1X mem=2T,node=3 cpu=2K cpu=-1 cpu=1e1 cpu=.5 \
  cpu=0 bogus=1 gres/gpu=2 license/x=1 billing=2 energy=1 fs/disk=1 cpu=1,cpu=3 cpu=2, cpu=1,mem=x '"cpu=4"' ''; do
  t scontrol update PartitionName=debug TRESBillingWeights="$weights"
  t only TRES scontrol show partition debug
done
