# Fields that only repeat what was asked for at submission.
t sbatch -H --contiguous --switches=2@1 --profile=task --delay-boot=3 --wckey=key --reboot --nice=5 --no-requeue --wrap true
t sbatch -H --sockets-per-node=2 --cores-per-socket=1 --threads-per-core=1 --ntasks-per-core=1 --ntasks-per-socket=1 --wrap true
t sbatch -H -s -t 10 --time-min=2 --deadline=2050-01-01 -x 'node[1-2]' -w node4,node3 -A other --wrap true
t sbatch -H --exclusive=user --tmp=0 --network=net --comment= -B 2:1 --core-spec=1 --wrap true
t sbatch -H --hint=nomultithread --exclusive=mcs --switches=1@2 --profile=all -M fake --cluster-constraint=x --wrap true
t squeue -h -S i -O 'Contiguous:|,ReqSwitch:|,Wait4Switch:|,Profile:|,DelayBoot:|,WCKey:|,Reboot:|,Nice:|,Requeue:|,OverSubscribe:'
t squeue -h -S i -O 'SCT:|,NTPerCore:|,NTPerSocket:|,NumCPUs:|,NumTasks:|,CoreSpec:|,Network:|,Comment:|,MinTmpDisk:|,ClusterFeature:'
t squeue -h -S i -O 'MinTime:|,Deadline:|,Account:|,AssocID:|,QOS:|,ReqNodes:'
t squeue -h -S i -o '%x|%n'
