# A SLUID in place of a job id.
t sbatch -H -J first gate
t sbatch -H -J second gate
wait_sacct 2 PENDING
sluid=$(sacct -n -P -X -j 2 -o SLUID 2>/dev/null) || sluid=s8FJ6M6XKFG400
mask "s/$sluid/SECOND/g"
with_second() { "$@" "$sluid"; }
t with_second sacct -n -P -o JobID,JobName -j
t sacct -n -P -j s8FJ6M6XKFG401 -o JobID
t scancel s8FJ6M6XKFG401
t scancel -v s8FJ6M6XKFG401
t with_second scancel -v
t squeue -h -o '%i %j'
