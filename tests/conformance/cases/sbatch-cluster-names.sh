# --clusters must name this cluster at least once.
t sbatch -H -M NoPe gate
t sbatch -H -M '' gate
t sbatch -H -M nope,fake gate
t squeue -M NoPe
t squeue -M ,
