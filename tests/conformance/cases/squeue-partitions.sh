# A job that waits for one of several partitions.
t sbatch -H -p debug,batch -J both --wrap true
t sbatch -H -p batch,debug -t 10 --wrap true
t sbatch -H -p debug --wrap true
t squeue -o '%i %P %l'
t squeue -h -P -o '%i %P %l %Q'
t squeue -h -p debug -o '%i %P'
t squeue -h -P -p debug -o '%i %P'
t env SQUEUE_PRIORITY=1 SQUEUE_SORT=i,P SQUEUE_PARTITION=batch squeue -h -o '%i %P'
t env SQUEUE_FORMAT2=jobid:3,name:5 SQUEUE_NAMES=both squeue
t env SQUEUE_FORMAT2=jobid:3 SQUEUE_FORMAT=%j squeue -j 1
t env SQUEUE_FORMAT=%j squeue -j 1 -O jobid
t env SQUEUE_FORMAT2=jobid squeue -j 1 -o %j
t env SQUEUE_FORMAT=%j squeue -h -j 1 -l
t env SQUEUE_FORMAT=%j squeue -h -j 1 --start
t env SQUEUE_FORMAT=%j squeue -s
t env SQUEUE_STATES=R SQUEUE_SORT=-i squeue -h --start -o %i
t env SQUEUE_SORT=-i squeue -h --start -o %i
t env SQUEUE_USERS=nobody squeue -h --me -o %i
t env SQUEUE_ACCOUNT=x squeue -h -o %i
t env SQUEUE_QOS=normal SQUEUE_ALL=0 SQUEUE_LICENSES= squeue -h -o %i
t env SQUEUE_STATES=bogus squeue -h -o %i
t env SLURM_TIME_FORMAT=bad squeue -h -j 1 -o %i
t env SLURM_TIME_FORMAT=bad squeue -h -j 1,2 -o %V
t squeue -O jobid -o %i
t squeue -h -j 1 -l -o %i
t squeue -h -U "$USER" -j 1 -o %i
t squeue -h --sibling --federation --local --hide -a -j 1 -o %i
t squeue -h --nodes=node1 -w nope,node9
t squeue -h -j 1 -M fake,nope -o %i
