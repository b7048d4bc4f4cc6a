# cluster: enforced
n=0
# under LIMITS OPTION...: what becomes of a job under a QOS with these limits, and then with DenyOnLimit too.
under() {
  local flag
  for flag in NoDecay DenyOnLimit; do
    manage add qos "q$((++n))" $1 flags=$flag
    manage modify account root set qos+=q$n
    fate -q q$n "${@:2}" 2>&1
  done
  clear_queue
}
t under maxwall=10 -t 11
t under maxwall=10
FLEETING=PartitionConfig t under maxwall=60 -p debug
t under maxwall=10 -p debug
t under maxwall=10 -t 20 --time-min=5
t under maxwall=10 -t 20 -H
t under grpwall=10 -t 11
t under grpwall=10
t under maxtres=cpu=2 -n 3
t under maxtres=cpu=2 --exclusive
t under maxtres=mem=2G --mem=3G
t under maxtres=mem=2G -n 3
t under maxtres=mem=2G --mem=0
t under maxtres=node=1 -N 2
t under maxtres=node=1 -n 5
t under maxtres=node=1 -N 1-2
t under maxtres=billing=2 -n 3
t under maxtres=gres/gpu=1 --gpus=2
t under maxtres=gres/gpu:a100=1 --gres=gpu:a100:2
t under maxtres=cpu=2,node=1,mem=1G -N 3
t under maxtrespernode=cpu=2 -c 3
t under maxtrespernode=mem=2G -N 2 --mem=3G
t under maxtrespernode=gres/gpu=1 --gres=gpu:2
t under maxtresmins=cpu=10 -n 2 -t 6
t under maxtresmins=cpu=10 -n 2
t under mintres=cpu=2
t under mintres=gres/gpu=1
t under maxtrespu=cpu=2 -n 3
t under maxtrespu=gres/gpu=0 --gpus=1
t under maxtrespa=cpu=2 -n 3
t under grptres=cpu=2 -n 3
t under grptres=node=1 -N 2
t under grptresmins=cpu=10 -n 2 -t 6
t under grptresrunmins=cpu=10 -n 2 -t 6
t under grptresrunmins=cpu=10 -n 2
t under maxjobspu=0
t under grpjobs=0
t under maxsubmitjobspu=0
t under 'maxwall=10 maxtres=cpu=2 maxtrespu=cpu=2 grptres=cpu=2 maxtrespa=cpu=2' -t 11 -n 3
t under 'maxwall=10 maxtres=cpu=2 maxtrespu=cpu=2 grptres=cpu=2' -t 11 -n 3
t under 'maxwall=10 maxtres=cpu=2 grptres=cpu=2' -t 11 -n 3
t under 'maxwall=10 maxtres=cpu=2 maxtrespernode=cpu=2' -t 11 -c 3
t under 'maxtres=cpu=2 maxtrespernode=cpu=2 mintres=gres/gpu=1' -c 3
t under maxtres=cpu=2 -n 100
scontrol update partition=debug defaulttime=20
t under maxwall=10 -p debug
t under maxwall=25 -p debug
t under maxtres=node=1 -n 5 -H
t under maxtrespu=node=1 -N 2
t under maxtres=gres/gpu:a100=1 --gres=gpu:2 -w node3
t under maxtrespu=mem=2G --mem=3G
t under maxtrespa=gres/gpu=1 --gpus=2
t under grptres=gres/gpu=1 --gpus=2
t under grptres=mem=2G --mem=3G
t under mintres=node=2
t under mintres=cpu=2 --exclusive
t under maxtres=cpu=2 -n 3 -d afterok:1 -b now+1hour
t under maxtres=cpu=2 -n 3 -a 1-2
t sbatch --test-only -q q1 -t 11 gate
t sbatch --test-only -q q2 -t 11 gate
t srun -I -q q1 -t 11 true
t srun -q q2 -t 11 true
t sbatch -H gate
