# cluster: gpus
# The spellings of a request for GPUs.
use_rest
for members in '"tres_per_node": "gres/gpu:2"' '"tres_per_job": "gres/gpu:v100=1"' '"tres_per_node": "gres:gpu:1"' \
  '"tres_per_task": "gres/gpu=1", "tasks": 2' '"tres_per_task": "gres/gpu=1"' '"tres_per_node": "gres/gpu:9"' \
  '"tres_per_job": "gres/gpu:1", "cpus_per_tres": "gres/gpu:2", "memory_per_tres": "gres/gpu:500"'; do
  t submit 'echo $SLURMD_NODENAME $CUDA_VISIBLE_DEVICES $SLURM_CPUS_ON_NODE >found' "$members"
  wait_until prints '' squeue -h
  t cat found
  : >found
done
