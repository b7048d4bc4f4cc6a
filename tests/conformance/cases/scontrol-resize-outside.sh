# Which updates of a job's size write the resize scripts, when they come from outside the job.
scripts() {
  local file
  for file in slurm_job_*; do [[ -e $file ]] && stat -c '%a %n' "$file" && cat "$file" && rm "$file"; done
  true
}
t sbatch -N 4 -c 2 gate
wait_gate 1
t scontrol update JobId=1 NumNodes=4
t scripts
t scontrol update JobId=1 NumNodes=3
t scripts
t squeue -h -j 1 -o '%T %D %C %N'
t scontrol update JobId=1 NodeList=node1,node3
t scripts
t job_fields 1 NodeList NumNodes NumCPUs NumTasks
t scontrol update JobId=1 NumNodes=3
t scripts
t scontrol update JobId=1 NodeList=node3
t scripts
t scontrol update JobId=1 NodeList=node1,node4
t scripts
t env SLURM_NTASKS=8 SLURM_NPROCS=8 scontrol update JobId=1 NumNodes=1
t scripts
t sinfo -h -N -p batch -o '%N %C'
t sbatch -H -N 2 gate
t scontrol update JobId=2 NumNodes=1
t scripts
t squeue -h -S i -o '%i %T %D %C %N'
release
wait_done 1
t scontrol update JobId=1 NumNodes=1
t scripts
