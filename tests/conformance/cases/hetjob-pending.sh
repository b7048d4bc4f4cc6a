# Heterogeneous jobs that wait: how they are submitted, listed, changed and cancelled.
mask_show_job
cat >job.sh <<'END'
#!/bin/sh
#SBATCH -J first -n 1 -t 10 --comment=c -o out-%j --mem=100 --nice=5 -p debug --mail-user=me --no-requeue
#SBATCH hetjob
#SBATCH -n 2 -c 2 -N 1
#SBATCH packjob
#SBATCH -J third -N 2 -t 20 -p batch
true
END
t sbatch -H job.sh
t sbatch --parsable -H -n 1 : -n 2 -J b --wrap true
t sbatch -H -c 3 : --mem=50 job.sh one : two
t sbatch -H --wrap true
t squeue -S i
t squeue -o '%i|%A|%F|%K|%j|%P|%T|%r|%C|%D|%l|%m|%k|%y|%o'
t squeue -j 1 -O JobID:8,HetJobID:10,HetJobOffset:14,HetJobIDSet:13,JobArrayID:12,StdOut:0
t squeue -h -j 9 -O JobID:8,HetJobID:10,HetJobOffset:14,HetJobIDSet:13
for id in 1 2 1+0 1+1 1+7 2+0 9+0 1,4 2,9 1+1,4+1; do t squeue -h -j "$id" -o %i; done
t squeue -h -S -i -o %i
t scontrol show job 1
for id in 2 1+0 1+2 1+7 9+0 6; do t only JobId= scontrol show job "$id"; done
t only '^JobId=5' scontrol -o show job 5
t scontrol update job=1+1 comment=one
t scontrol update job=4 comment=all timelimit=7
t scontrol update job=1+0 name=leader
t scontrol update job=1+7 comment=none
t scontrol update job=3 comment=raw
t squeue -h -o '%i|%j|%k|%l'
t scontrol write batch_script 1 -
t scontrol write batch_script 2 -
t scancel 1+1
t scancel 3
t scancel 1+7
t scancel 9+0
t squeue -h -o %i
t scancel 1+0
t squeue -h -o %i
t scancel -n b
t squeue -h -o %i
t scancel 1 4 6 9
wait_until prints '' squeue -h -o %i
wait_sacct 9 CANCELLED
t squeue -h -t all -S i -o '%i|%T'
t sacct -P -j 1,4,6,7,8,9 -o JobID,JobIDRaw,JobName,State,Partition,ReqCPUS,Timelimit
for id in 1 2 1+1 1+0 4,9; do t sacct -n -P -j "$id" -o JobID; done
t sacct -n -P -j 2 --whole-hetjob -o JobID
t sacct -n -P -j 1 --whole-hetjob=no -o JobID
t sacct -n -P -j 2 --whole-hetjob=yes -o JobID
t sacct -n -P --name=b -o JobID
t sacct -n -P --name=b --whole-hetjob -o JobID
