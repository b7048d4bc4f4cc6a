# salloc, heterogeneous jobs, sstat and sdiag for someone who is no administrator.
# cluster: ordinary-user
mask '/has been revoked/d'  # a race
t salloc -Q -A proj1 -q high printenv SLURM_JOB_ACCOUNT SLURM_JOB_QOS
t salloc -A others true
t salloc -q secret true
t salloc -A proj1 -q short -t 20 true
t salloc -I -A spent -t 60 true
t sbatch -H -A proj1 : -A others --wrap true
t sbatch -H -A proj2 : -A proj1 -q high --wrap true
t squeue -h -S i -o '%i|%a|%q'
t salloc -Q sh -c 'srun ./gate & until sstat -n -P -o NTasks $SLURM_JOB_ID 2>/dev/null | grep .; do sleep 0.2; done; : >.case/open.; wait'
t sdiag --reset
t only '^Jobs started' sdiag
