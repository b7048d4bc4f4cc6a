# Options that come back as variables.
printf '#!/bin/sh\nenv | grep -E "^SLURM_(NTASKS|NPROCS|TASKS_PER|CPUS_|TRES|MEM|DIST|OVERC|OPEN|JOB_CPUS|JOB_DEP|ARRAY_TASK_STEP|GET_USER|EXPORT)" | sort\n' >job.sh
t sbatch -o 1 -N 2 --exclusive job.sh
t sbatch -o 2 -n 3 -c 2 -m cyclic --mem-per-cpu=500 --open-mode=append job.sh
t sbatch -o 3 -n 9 -O -d afterany:1 --export=NONE job.sh
t sbatch -o 4 -a 4-6:5 --ntasks-per-node=3 --mem=0 job.sh
wait_done 1 2 3 4
t tail -n +1 1 2 3 4
