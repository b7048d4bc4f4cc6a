# The words that CpuBind takes, for a partition and for a node.
for binding in ldom,verbose verbose verbose,core CORES threads,sockets none,core core,off off none , core, ,core v quiet socket,socket board bogus ''; do
  t scontrol update PartitionName=debug CpuBind="$binding"
  t only CpuBind scontrol show partition debug
  t scontrol update NodeName=node2 CpuBind="$binding"
  t only CpuBind scontrol show node node2
done
