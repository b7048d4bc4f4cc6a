# A QOS that accounting does not know is accepted, and the job runs with none.
t sbatch -q high --wrap 'echo "[$SLURM_JOB_QOS]"; ./gate'
t sbatch -H -q high gate
t sbatch -q NORMAL gate
wait_gate 1 3
t squeue -S i -o '%i [%q]'
t squeue -h -q high -o %i
t job_fields 1 QOS
t job_fields 2 QOS
t cat slurm-1.out
release
wait_done 1 3
t sacct -X -j 1,3 -P -o jobid,qos,qosraw
t scancel -q high
t squeue -t all -j 2 -o '%t [%q]'
t sbatch -H -q '' -C '' gate
t squeue -j 4 -o '[%q] [%f]'
t squeue -S q -o %q
