# More steps than CPUs, started at once, take turns.
cat >job.sh <<'END'
#!/bin/bash
set -e
for n in 1 2 3 4; do srun -Q --exclusive -N 1 -n 1 -J part -o "part-$n" echo "$n" & done
wait
srun -n 1 false
echo unreached
END
t sbatch -n 2 job.sh
wait_done 1
t cat part-1 part-2 part-3 part-4 slurm-1.out
t sorted sacct -n -P -o JobName,AllocCPUS,State,ExitCode,DerivedExitCode
