# How tasks and CPUs are spread over nodes.
printf '#!/bin/sh\necho "$SLURM_JOB_NUM_NODES|$SLURM_NTASKS|$SLURM_TASKS_PER_NODE|$SLURM_JOB_CPUS_PER_NODE"\n' >job.sh
for options in '-n 10' '-N 3 -n 8' '-N 2-3' '-n 4 -c 2 -N 3' '-N 3 -n 7 --exclusive' '-n 5 --mem-per-cpu=4000' '-N 2 -n 11 -O'; do
  t sbatch -d singleton -o out.%j $options job.sh
done
wait_done 1 2 3 4 5 6 7
t cat out.{1,2,3,4,5,6,7}
t sacct -X -n -P -o NodeList,AllocTRES
