# An unknown account or QOS leaves a job in its user's association.
t sbatch -H gate
t sbatch -H -A nosuch gate
t sbatch -H -q nosuch gate
t squeue -S i -O JobId,AssocId,Account,QOS
