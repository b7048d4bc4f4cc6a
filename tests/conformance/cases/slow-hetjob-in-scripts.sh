# A heterogeneous job as a lab script submits, watches and cancels one.
# cluster: backfill
mask '/scancel: select/d'
cat >job.sh <<'END'
#!/bin/bash
#SBATCH --job-name=mpmd --output=het-%j.out --time=10
#SBATCH --cpus-per-task=2 --mem-per-cpu=100 --ntasks=1
#SBATCH hetjob
#SBATCH --cpus-per-task=1 --mem-per-cpu=50 --ntasks=3
echo $SLURM_HET_SIZE $SLURM_NTASKS $SLURM_CPUS_PER_TASK. $SLURM_CPUS_PER_TASK_HET_GROUP_1
srun --het-group=0 printenv SLURM_CPUS_PER_TASK
srun --het-group=1 printenv SLURM_NTASKS
srun -l printenv SLURM_NTASKS : printenv SLURM_PROCID | sort
./gate
END
t sbatch --parsable job.sh
wait_gate 1
wait_sacct 1+1 RUNNING
wait_sacct 1+1.2 COMPLETED
t squeue -o '%.18i %.9P %.8j %.2t %.6D %R'
t squeue -h -n mpmd -o %A
t sorted squeue -h --only-job-state -j 1 -o '%i %T'
t squeue -h -t R -w node2 -o %i
t squeue -h -r -j 1 -O jobid,jobarrayid,hetjobid
t sacct -X -P -o JobID,State,ReqMem,Flags
t sacct -P -j 1+1 -o JobID
t sacct -P -j 1.batch -o JobID
t sacct -P -j 1.1 -o JobID
t job_fields 1+1 JobId HetJobOffset NumCPUs
t scontrol -o show job 1+x
t scontrol notify 1 hello
t scontrol update job=2 timelimit=20
t scontrol update job=1 timelimit=+5
t squeue -h -S i -o '%i %l'
t sbatch -d afterok:2 --wrap true
t sbatch -d afterany:1 -H : --wrap true
t scancel -v 4+1
t sh -c 'scancel -v --me -t PD -n wrap 2>&1 | sort'
t scontrol top 1
t scancel -v -w node2
sleep 2
t squeue -h -S i -o '%i %T'
release
wait_done 1
t cat het-1.out
t sacct -X -P -o JobID,State,ExitCode
t sbatch -n1 : -n1 --wrap 'srun -K sleep 20 : false'
wait_done 6
t sacct -P -j 6 -o JobID,State,ExitCode
t sbatch -d afternotok:1 --kill-on-invalid-dep=yes : --wrap true
sleep 3
t squeue -h -t all -j 8 -S i -o '%i %T %r'
