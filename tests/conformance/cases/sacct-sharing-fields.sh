# Fields and values that came with later releases, and those that have gone.
t sbatch --wait -t 5 -e err --wrap 'srun -t 2 true; srun true; exit 200'
t sbatch --wait --exclusive --wrap true
t sbatch --wait --exclusive=user --wrap true
t sbatch --wait --oversubscribe --wrap true
wait_done 1 2 3 4
t sacct -n -P -j 1 -o JobID,ExitCode,DerivedExitCode,Timelimit,TimelimitRaw
t sacct -X -o JobID,Exclusive,OverSubscribe,ReqReservation,SegmentSize
t sacct -X -n -P -j 1 -o StdOut,StdErr
for field in ex o s se reqr allocg AllocGRES reqgres%5; do t sacct -P -j 99 -o "$field"; done
