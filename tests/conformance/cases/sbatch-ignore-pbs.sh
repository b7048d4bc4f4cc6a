# Which values of SBATCH_IGNORE_PBS turn the #PBS and #BSUB lines off.
printf '#!/bin/sh\n#SBATCH -J slurm\n#PBS -N torque\n' >pbs.sh
printf '#!/bin/sh\n#SBATCH -J slurm\n#BSUB -J lsf\n' >lsf.sh
for value in 0 1 '' yes YES y no true false on 2 -1 00 01 ' 1' 1x 0x1 1.0; do
  t env SBATCH_IGNORE_PBS="$value" sbatch -H --comment="<$value>" pbs.sh
done
t env SBATCH_IGNORE_PBS=0 sbatch -H --comment='0 and the option' --ignore-pbs pbs.sh
t env SBATCH_IGNORE_PBS=0 sbatch -H --comment='0, LSF' lsf.sh
t env SBATCH_IGNORE_PBS=1 sbatch -H --comment='1, LSF' lsf.sh
printf '#!/bin/sh\n#SBATCH -J slurm --ignore-pbs\n#PBS -N torque\n' >own.sh
t sbatch -H --comment='in the script' own.sh
t squeue -h -S i -o '%i %j %k'
