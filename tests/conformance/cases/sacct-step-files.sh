# Later releases keep the files that a step was given, and a job's segment size.
t sbatch --wait --wrap 'srun -o o -e e true; srun -o none true; srun -o x%t%s true; srun -i /dev/null true; srun true'
wait_done 1
t sacct -n -P -j 1 -o JobID,StdIn,StdOut,StdErr
t sacct -n -P -j 1 --expand-patterns -o JobID,StdOut
t sbatch --wait -N 2 --segment=1 --wrap true
t sacct -n -P -X -o JobID,SegmentSize
