# What each kind makes of a job that was cancelled before it started, and of a chain behind it.
t sbatch -H gate
for kind in after afterany afterok afternotok; do t sbatch -d $kind:1 --wrap true; done
t sbatch -d afterok:1 --kill-on-invalid-dep=yes gate
t sbatch -d afterok:6 --kill-on-invalid-dep=yes gate
t sbatch -d 'afterok:1?afterok:4' gate
t scancel 1
wait_done 2 3 5 6 7
wait_reason 4 DependencyNeverSatisfied
t squeue -h -S i -o '%i %r %E'
t sacct -X -n -P -j 2,3,5,6,7 -o JobID,State
