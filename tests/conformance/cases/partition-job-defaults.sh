# JobDefaults is read as C reads numbers, and is shown in Slurm's own spelling.
for value in DefMemPerGPU=99999999999999999999999 DefMemPerGPU=9223372036854775807 DefMemPerGPU=9223372036854775806 \
  DefMemPerGPU=007 DefMemPerGPU=-1 DefMemPerGPU=1G DefCpuPerGPU=2, ,DefCpuPerGPU=3 defcpupergpu=+4 DefCpuPerGPU= \
  DefCpuPerGPU Other=1 DefMemPerGPU=5,DefCpuPerGPU=1,DefMemPerGPU=6 ,; do
  t scontrol update partitionname=batch JobDefaults=$value
  scontrol show partition batch | grep JobDefaults
done
t sbatch -H gate
