# cluster: enforced
manage add qos deny flags=denyonlimit
manage add qos roomy maxwall=60 maxtres=cpu=8 maxjobspu=5
manage add qos double limitfactor=2
manage modify account root set qos+=deny,roomy,double
n=0
# under LIMITS OPTION...: what becomes of a job in an account with these limits, and then with DenyOnLimit too.
under() {
  manage add account "a$((++n))" $1
  manage add user "$USER" account=a$n
  fate -A a$n "${@:2}" 2>&1
  fate -A a$n -q deny "${@:2}" 2>&1
  clear_queue
}
t under maxwall=10 -t 11
t under maxwall=10
t under maxwall=10 -p debug
FLEETING=PartitionConfig t under maxwall=60 -p debug
t under maxwall=10 -t 20 --time-min=5
t under maxwall=10 -t 20 -q roomy
t under grpwall=10 -t 11
t under grpwall=10
t under maxtres=cpu=2 -n 3
t under maxtres=cpu=2 -n 3 -q roomy
t under maxtres=cpu=2 -n 3 -q double
t under maxtres=mem=2G --mem=3G
t under maxtres=node=1 -N 2
t under maxtres=node=1 -n 5
t under maxtres=gres/gpu=1 --gpus=2
t under maxtrespernode=cpu=2 -c 3
t under maxtresmins=cpu=10 -n 2 -t 6
t under maxtresmins=cpu=10 -n 2
t under grptres=cpu=2 -n 3
t under grptres=cpu=2 -n 3 -q roomy
t under grptres=cpu=2 -n 3 -q double
t under grptres=mem=2G --mem=3G
t under grptres=gres/gpu=0 --gpus=1
t under grptresmins=cpu=10 -n 2 -t 6
t under grptresmins=cpu=0
t under grptresrunmins=cpu=10 -n 2 -t 6
t under maxjobs=0
t under maxjobs=0 -q roomy
t under grpjobs=0
t under maxsubmit=0
t under maxsubmit=2 -a 1-3
t under grpsubmit=2 -a 1-3
t under 'maxwall=10 maxtres=cpu=2 grptres=cpu=2 maxjobs=0' -t 11 -n 3
t under 'maxwall=10 maxtres=cpu=2 maxtrespernode=cpu=2' -t 11 -c 3
t under 'maxwall=10 maxsubmit=0 grpsubmit=0' -t 11
t sbatch -H gate
