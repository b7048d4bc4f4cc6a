# cluster: backfill
seconds() { SLURM_TIME_FORMAT=%s "$@"; }
is_expected() { [[ $(squeue -h -j "$1" -o %S) != N/A ]]; }
t scontrol create reservation=down starttime=now+90minutes duration=120 nodes=ALL users=root flags=maint
t sbatch -t 100 -N2 gate
wait_until is_expected 1
t squeue --start
ends=$(seconds scontrol show res | grep -oP 'EndTime=\K\d+')
t echo "job 1 follows the maintenance by $(($(seconds squeue -h -o %S) - ends)) s"
t scancel 1
t sbatch -t 200 --time-min=10 gate
wait_gate 2
t job_fields 2 TimeLimit TimeMin Scheduler
release
