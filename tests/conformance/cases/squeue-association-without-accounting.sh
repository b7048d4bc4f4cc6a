# cluster: no-accounting
# There are no associations, and the account is whatever was asked for.
t sbatch -H gate
t sbatch -H -A nosuch gate
t squeue -S i -O JobId,AssocId,Account,QOS
