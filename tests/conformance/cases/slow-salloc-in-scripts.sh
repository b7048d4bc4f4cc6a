# salloc as scripts use it: with sbatch, srun and scontrol inside it, and as a job that others act on.
mask '/Relinquishing|failed/,${/has been revoked/d}'  # whether that still comes is a race
t salloc -N2 --ntasks-per-node=2 -t 10 -J mpi bash -c 'echo $SLURM_NNODES $SLURM_NTASKS; scontrol show hostnames $SLURM_JOB_NODELIST; srun -l printenv SLURM_LOCALID | sort'
t salloc -Q -n1 bash -c 'sbatch -W -o inner.out --wrap "echo \$SLURM_JOB_ID \$SLURM_JOB_NAME \$SLURM_NTASKS"; cat inner.out'
t salloc -Q -n1 bash -c 'srun -n 2 true'
t salloc -Q -n2 bash -c 'srun --overlap -n1 sleep 2 & sleep 1; srun -n1 true; wait; squeue -h -s -o %i'
t salloc -Q bash -c 'scancel $SLURM_JOB_ID; sleep 1; srun true'
t salloc --no-shell -J hold -t 5
t sstat -j 7
t srun --jobid 7 -l echo hi
t scontrol update job 7 timelimit=10
t scontrol requeue 7
t scancel -b -s TERM 7
t scontrol suspend 7
t squeue -h -o '%i %T %l'
t scontrol resume 7
t scancel 7
t salloc -Q --begin=now+2 true
t salloc -d afterany:7 true
t salloc -Q -w node3 -x node1 printenv SLURM_NODELIST
t salloc -Q -N 1-2 printenv SLURM_NNODES
t salloc -Q -- echo -n a
t salloc -Q -J 'a b' -c4 --mem=1G sh -c 'echo $SLURM_MEM_PER_NODE $SLURM_CPUS_PER_TASK $SLURM_CPUS_ON_NODE. $SLURM_NTASKS.'
t salloc -Q -N2 sh -c 'echo $SLURM_TASKS_PER_NODE $SLURM_NTASKS.; srun echo x'
t salloc -Q --exclusive sh -c 'echo $SLURM_TASKS_PER_NODE $SLURM_JOB_CPUS_PER_NODE; srun echo x'
t salloc -Q -A none -q normal printenv SLURM_JOB_ACCOUNT
t salloc -Q /tmp
t sbatch -W -o in.out --wrap 'salloc -Q -n2 srun echo nested'
t cat in.out
wait_until prints '' squeue -h -o %i
wait_done 18 19
t sacct -P -o JobID,JobName,State,ExitCode,Flags,Timelimit
