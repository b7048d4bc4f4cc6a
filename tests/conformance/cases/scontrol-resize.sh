# Shrinking a running job writes two scripts, in scontrol's own folder, that bring its variables up to date.
scripts() {
  local file
  for file in slurm_job_*; do [[ -e $file ]] && stat -c '%a %n' "$file" && cat "$file" && rm "$file"; done
  true
}
cat >job.sh <<'EOF'
#!/bin/sh
scontrol update jobid=$SLURM_JOB_ID NumNodes=1
echo "scontrol exit $?"
. ./slurm_job_${SLURM_JOB_ID}_resize.sh
env | grep -E '^SLURM_(NNODES|NODELIST|JOB_NODELIST|JOB_NUM_NODES|JOB_CPUS_PER_NODE|NTASKS|NPROCS|TASKS_PER_NODE)=' | sort
srun sh -c 'echo "task $SLURM_PROCID on $SLURMD_NODENAME"' | sort
EOF
t sbatch -N 2 job.sh
wait_done 1
t cat slurm-1.out
t scripts
t sbatch -N 3 --ntasks-per-node=2 job.sh
wait_done 2
t cat slurm-2.out
t scripts
t sbatch -N 3 -n 6 job.sh
wait_done 3
t cat slurm-3.out
t scripts
t sorted sacct -D -X -n -P -j 1,2,3 -o JobID,State,NNodes,NCPUS,NodeList
