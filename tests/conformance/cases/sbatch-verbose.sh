# -v lists the options in force, wherever they came from.
printf '#!/bin/sh\n#SBATCH -J demo --mem=1500M --time=1-0\n' >job.sh
t env SBATCH_PARTITION=batch sbatch -v -H -N 2 --ntasks-per-node=2 -c 2 --no-requeue -e err.txt -w 'node[1-2]' job.sh
t sbatch -v -Q job.sh
t env SLURM_EXIT_ERROR=42 sbatch -p nowhere job.sh
