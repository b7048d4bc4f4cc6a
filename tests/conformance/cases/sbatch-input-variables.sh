# Variables that stand for options, and some that look as if they should and do not.
printf '#!/bin/sh\n#SBATCH --mem=1G --requeue\n' >job.sh
show() { t env "$@" sbatch -H job.sh; }
show SBATCH_MEM_PER_CPU=200 SBATCH_NO_REQUEUE=1
show SBATCH_ARRAY_INX=1-3 SBATCH_OUTPUT=log.%a SBATCH_EXCLUSIVE=
show SBATCH_NTASKS=3 SBATCH_NODES=2 SLURM_NTASKS=3 SLURM_JOB_NAME=outer SLURM_MEM_PER_NODE=5
show SBATCH_TIMELIMIT=soon
t squeue -h -S i -o '%i %j %C %D %m %h'
t job_fields 1 Requeue
t job_fields 2 StdOut
t env SLURM_UMASK=0077 sbatch -o private --wrap 'umask; echo "[$SLURM_UMASK]"'
wait_done 4
t cat private
t stat -c %a private
