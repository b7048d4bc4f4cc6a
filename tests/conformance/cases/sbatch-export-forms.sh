# Beside ALL, the caller's own value wins; quotes protect commas and stay.
export A=1 B=2
printf '#!/bin/sh\necho "$SLURM_JOB_ID A=$A B=$B C=$C"\n' >job.sh
printf 'C=from a file\0' >variables
t sbatch --export=ALL,A=9,C=3 job.sh
t sbatch --export='A=9,C="x,y"' job.sh
t sbatch --export-file=variables job.sh
t env SBATCH_EXPORT=B sbatch job.sh
wait_done 1 2 3 4
t only ' A=' cat slurm-{1,2,3,4}.out
