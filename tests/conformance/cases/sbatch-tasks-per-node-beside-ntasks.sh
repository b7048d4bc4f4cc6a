# With fewer tasks than --ntasks-per-node makes room for, each release gives the job other CPUs and tasks.
layout() {
  local id
  id=$(sbatch --parsable "$@" --wrap 'echo "CPUs $SLURM_JOB_CPUS_PER_NODE, tasks $SLURM_TASKS_PER_NODE"') || return
  wait_until test -s "slurm-$id.out"
  wait_state "$id" COMPLETED
  cat "slurm-$id.out"
}
t layout -N 1 -n 2 --ntasks-per-node=3
t layout -N 2 -n 4 --ntasks-per-node=3
t layout -N 3 -n 7 --ntasks-per-node=4
t layout -n 5 --ntasks-per-node=4
t layout -N 1-3 -n 3 --ntasks-per-node=2
t layout -n 1 --ntasks-per-node=2 --exclusive
t layout -n 1 --ntasks-per-node=5
t layout -n 2 --ntasks-per-node=5
t sbatch -J lone -n 1 -c 2 --ntasks-per-node=2 gate
wait_until sh -c 'squeue -h -n lone -o "%T %r" | grep -E "RUNNING|Resources"'
t squeue -h -n lone -o '%T %r %C'
