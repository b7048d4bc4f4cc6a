# --truncate moves times into the window.
t sbatch --wrap true
t sbatch gate
wait_done 1
wait_sacct 2.batch RUNNING
t sacct -P -T -S 2049-01-01 -E 2049-01-02 -o JobID,State,Submit,Eligible,Start,End,Elapsed,CPUTimeRAW
t sacct -P -T -S 2020-01-01 -E 2049-01-02 -o JobID,State,Start,End
t sacct -P -T -o JobID,State,Start,End
t sacct -P -T -j 2 -o JobID,State,Start,End
t sacct -P -S 2049-01-01 -E 2049-01-02 -o JobID,State,Start,End
t sacct -n -P -j 1,2 -E 2020-01-01 -o JobID
t sacct -n -P -j 1,2 -s R -S 2049-01-01 -o JobID
t sacct -E 2020-01-01
t env TZ=Asia/Tokyo sacct -X -n -P -T -S 2049-01-01 -E 2049-01-02 -o Start,End
