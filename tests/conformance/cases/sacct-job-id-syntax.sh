# Which items -j takes, and its words for the rest.
t sbatch --wait --wrap true
wait_done 1
for item in abc 1x 1_ 1_x 1_2x 1. 1.x 1.2x 1.batch 1.BATCH 1.batchx 1+ 1+x 1+200 1_2+1 '1_[1-2]' '1_*' 1.0.1 -1 \
  99999999999 1.99999999999 s123 '1 ' ,1 slurm-1.out job_x a+b; do
  t sacct -n -P -o JobID -j "$item"
done
t sacct -n -P -o JobID -j 1 -u nobody
t scancel -u nobody
