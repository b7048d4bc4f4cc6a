# The forms in which real clients call sacct.
t sbatch -J train -t 2:00:00 --mem=2G -c 2 --comment=rule_a --wrap 'srun true'
wait_done 1
t sbatch -J eval -p debug --wrap 'kill -9 $$'
t sbatch -J hold -H -A proj --qos=normal --wckey=k -o /dev/null -e err.%j --wrap true
wait_done 2
wait_sacct 3 PENDING
mask_elapsed
t sacct -X --parsable2 --clusters all --noheader --format=JobIdRaw,State --starttime 2020-01-01T10:00 --endtime now --name train
t sacct -j 1.0 --format=Reason
t sacct -n -X -o nodelist%-30 -j 1,3
t sacct --name=train --format=JobID,JobName,Comment,Elapsed,NNodes,NCPUS,MaxRSS,ReqMem
t sacct -X --noheader --format=jobid,state%20 --job 1,2,3
t sacct -n -o state%-32 -j 2
t sacct --units=K -o MaxRSS,ReqMem -j 1
t sacct -P -n --delimiter ";" --units G --allocations -o User,JobId,JobName,Elapsed,ReqMem,AllocCPUS,ReqCPUS,TimeLimit,State,MaxRSS,Partition,Submit,Start,End,ReqTRES
t sacct -o JobID,State,NodeList --parsable2 -j 1 -j 3
t sacct -j 3 -P -o Account,QOS,WCKey,Priority,ReqNodes,AllocNodes,AssocID,Cluster,CPUTime,TotalCPU,Suspended,
t sacct -b -X -L
t sacct -j 1,2 --format="jobid, state , exitcode"
t sacct -X -n -o jobid -s failed,cancelled,timeout -S now-1hour -E now
t sacct -X -n -o jobid -S now-1hour -E tomorrow -r debug,batch -A root
t sacct -j 1 -B
t sacct -X -o jobid,elapsedraw%2,timelimitraw%2,nnodes%1,reqmem%3,timelimit%5 -j 3
t sacct -nu "$USER" -o Account%25 '|' tail -1
