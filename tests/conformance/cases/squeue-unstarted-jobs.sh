# The sizes and times of jobs that have not started, before and after they are cancelled.
sbatch -Q --begin=2050-01-01 gate
sbatch -Q -H --begin=2050-01-01 -n6 gate
sbatch -Q --begin=2050-01-01 --dependency=afterok:1 -N1-3 gate
sbatch -Q -H -n6 -c2 gate
sbatch -Q -H --ntasks-per-node=2 gate
sbatch -Q -H -N2 gate
# The scheduler sets AccrueTime on its first pass.
wait_until prints 2050-01-01T00:00:00 squeue -h -j 1,2,3 -O AccrueTime:
listings() {
  local id
  t squeue -h -t all -S i -O 'JobId: ,EligibleTime: ,AccrueTime: ,NumNodes: ,MaxNodes: ,NumTasks:'
  for id in 1 2 3 4 5 6; do t job_fields $id EligibleTime AccrueTime NumNodes NumTasks; done
}
listings
scancel 6 5 4 3 2 1
listings
# The most nodes follow from the tasks that were asked for at submission.
sbatch -Q -H gate
sbatch -Q -H -n3 gate
scontrol update JobId=7,8 NumTasks=2
t squeue -h -S i -O 'JobId: ,NumNodes: ,MaxNodes: ,NumTasks:'
