# Index lists: steps, throttles and the length limit.
t sbatch -H -a 0-100:5%4 --wrap true
t sbatch -H -a "$(seq -s , 1 3 90),200%7" --wrap true
t sbatch -H -a 1-20:2 --wrap true
t squeue -h -S i -o '%i %K'
t squeue -h -S i -o '%50i|'
for length in 0 1 4 5 10 20 31 88 89 90 91 92 -1 x 5000; do t env SLURM_BITSTR_LEN=$length squeue -h -S i -o '%i %K'; done
t squeue -h -j 1_0,1_5,1_10,1_15,1_20,1_25,1_30 -o %i
t squeue -h -j 1_0,1 -o %i
t squeue -h -j 1,1_0 -o %i
t squeue -h -j 1_0,1_0 -o %i
t squeue -h -j 1_0,3_1,3_2 -S i -o %i
t scancel 3
t squeue -h -t all -j 3 -o '%i %t %R %N %D %M %L'
t squeue -h -t all -j 3 -r -o '%i'
t squeue -h -t all -j 3_5 -o '%i'
