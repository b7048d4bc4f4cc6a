# Times and node lists run over a right-justified column; a missing value fills a left one wholly or not at all.
t sbatch -N 2 -t 10-0 gate
t sbatch -H -x 'node[1-2]' --wrap true
wait_gate 1
mask_date_line
mask_squeue_time
t squeue -l
t squeue -o '%.2l|%2l|%.2N|%2N|%.2R|%2R|%.2x|%.2Y|%.2j'
t squeue -o '%5k|%6k|%.5k|%3v|%3E|'
t squeue -O JobID:3,bogus:3/,Name
t sinfo -o '%5P|%.5P|%6P|%.3N|%3f|%.3f|%.3l'
t sinfo -a -p debug
