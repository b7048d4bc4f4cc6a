# #PBS and #BSUB lines count too, and beat #SBATCH.
job() { printf '#!/bin/sh\n%s\ntrue\n' "$1" >job.sh; t sbatch -H "${@:2}" job.sh; }
job $'#SBATCH -J slurm -t 1\n#PBS -N torque -q debug -l walltime=00:10:00,mem=2gb'
job $'#PBS -l nodes=2:ppn=3\n#PBS -j oe -V -m abe -t 1-4'
job '#PBS -N torque' --ignore-pbs
job '#BSUB -J lsf -W 1:30 -n 3'
job '#PBS -Z'
t squeue -h -S i -o '%i %j %P %l %D %C %m'
