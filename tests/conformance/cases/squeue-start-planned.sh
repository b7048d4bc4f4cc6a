# cluster: planning
seconds() { SLURM_TIME_FORMAT=%s squeue -h -j "$1" -o "$2"; }
is_expected() { [[ $(seconds "$1" %S) != N/A ]]; }
t sbatch -w a1 --exclusive -t 60 gate
t sbatch -w b1 -G2 -t 20 gate
wait_gate 1 2
t sbatch -G1 -t 10 gate
t sbatch -N3 -x b1 --exclusive -t 100 gate
t sbatch -H gate
wait_until is_expected 3
wait_until is_expected 4
wait_until prints planned sinfo -h -N -n a3 -o %T
t squeue --start -o '%i %T %S %D %Y'
t job_fields 4 StartTime EndTime NodeList SchedNodeList
t echo "job 3 follows job 2 by $(($(seconds 3 %S) - $(seconds 2 %e))) s"
t echo "job 4 follows job 1 by $(($(seconds 4 %S) - $(seconds 1 %e))) s"
t sinfo -N -O nodelist,statecompact,statelong,statecomplete
t sbatch -w a3 -t 5 gate
wait_gate 6
t job_fields 6 Scheduler
t scancel 3 4
wait_until prints idle sinfo -h -N -n a2 -o %T
release
