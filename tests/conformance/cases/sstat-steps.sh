# Which steps sstat lists, and what it says of those that it cannot.
t sbatch -N 2 -n 4 --wrap 'srun -n 2 --exact ./gate & sleep 1; srun -N 1 -n 1 --exact ./gate & wait'
wait_until prints $'1.0\n1.1\n1.batch' squeue -h -s -o %i
t sbatch gate
t sbatch -H gate
t sbatch --wrap true
wait_gate 2; wait_done 4
t sbatch -a 3-4 gate
wait_gate 5 6
sleep 1
for id in 1 1.0 1.1 1.7 1.batch 1.extern 2 2.batch 3 4 4.batch 99 99.0 1,2 1.1,2.batch 5 5_3 5_3.batch 5_9 6.batch x 0 1.x; do
  t sstat -n -P -o JobID,NTasks,Nodelist -j "$id"
done
for id in 1 1.0 2 3 5 5_3 1,2; do t sstat -a -n -P -o JobID -j "$id"; done
t sstat -o JobID,NTasks 1 2.batch
t sstat -o JobID
t sstat -p -o 'jobid%20,ntasks,nodelist' -j 1
t sstat -o 'jobid%20,ntasks%-8,node' -o MaxPagesNode%3 -j 1.1
t sstat --fields=JobID --allsteps --noheader --jobs=1
t sstat -o JobID,Nothing -j 1
t sstat -o Elapsed -j 1
t sstat -Z
t sstat --helpformat
t sstat -j 3
t sstat -P -j 3
t sstat -i -j 3
t sstat -j 3 -o ALL -P
t sstat -n -P -j 1.1 -o TRESUsageOutMaxNode,ReqCPUFreqMin,ReqCPUFreqMax,ReqCPUFreqGov,ConsumedEnergy,MaxRSSNode,MaxRSSTask,MinCPUNode
mask 's/[0-9]{3,}(,[0-9]{3,})*/PIDS/'
t sorted sstat -i -n -P -j 1.0
release
