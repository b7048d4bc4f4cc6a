# What reaches accounting when a job is changed while it waits or runs.
t sbatch -H -J first --comment=one --wrap true
t sbatch -t 10 -J second --comment=two gate
wait_sacct 1 PENDING
wait_sacct 2.batch RUNNING
t sacct -X -P -j 1,2 -o JobID,JobName,Comment,Timelimit,Partition,Priority
t scontrol update job=1 name=renamed timelimit=7 partition=debug comment=three
t scontrol update job=2 name=other timelimit=20 comment=four admincomment=five
wait_until prints renamed sacct -X -n -P -j 1 -o JobName
wait_until prints other sacct -X -n -P -j 2 -o JobName
t sacct -X -P -j 1,2 -o JobID,JobName,Comment,AdminComment,Timelimit,Partition
t scontrol release 1
release
wait_done 1 2
t sacct -X -P -j 1,2 -o JobID,JobName,Comment,AdminComment,Timelimit,Partition
t sacct -X -n -P -o JobID --name=first
t sacct -X -n -P -o JobID --name=RENAMED
t sacct -X -n -P -o JobID -k 7 -K 20
