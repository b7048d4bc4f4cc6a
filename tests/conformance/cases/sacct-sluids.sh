# A SLUID in place of a job id.
t sbatch -H -J first gate
t sbatch -H -J second gate
wait_sacct 2 PENDING
sluid=$(sacct -n -P -X -j 2 -o SLUID 2>/dev/null) || sluid=s8FJ6M6XKFG400
mask "s/$sluid/SECOND/g"
t sacct -n -P -j "$sluid" -o JobID,JobName
t sacct -n -P -j s8FJ6M6XKFG401 -o JobID
t scancel s8FJ6M6XKFG401
t scancel -v s8FJ6M6XKFG401
t scancel -v "$sluid"
t squeue -h -o '%i %j'
