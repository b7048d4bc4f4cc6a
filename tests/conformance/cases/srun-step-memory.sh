# A job's --mem passes to its steps, and each then takes all of it.
cat >job.sh <<'END'
#!/bin/bash
srun -n 1 --exact ./gate step &
until [ -e go ]; do sleep 0.1; done
srun -I -n 1 --exact echo inherited
srun -I -n 1 --exact --mem=0 echo zero
srun -I -n 1 --mem=600 echo more
wait
srun -n 1 --exact --mem=200 echo part
srun -n 2 --mem-per-cpu=100 true
END
t sbatch -n 2 --mem=500 job.sh
wait_gate 1
touch go
wait_until grep -q Memory slurm-1.out
release step
wait_done 1
t cat slurm-1.out
t sacct -P -o JobID,JobName,AllocTRES,State
