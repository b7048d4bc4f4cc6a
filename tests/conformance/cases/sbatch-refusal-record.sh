# A job that no node could hold is refused and yet recorded; a held one is looked at only when released.
t sbatch -J big --mem=100G gate
t sbatch -J held -H -c 9 gate
wait_sacct 1 FAILED
t squeue -h -t all -S i -o '%i %j %T %r'
t sacct -n -P -j 1 -o JobID,JobName,State,ExitCode,NodeList
t scontrol release 2
wait_reason 2 BadConstraints
t job_fields 2 JobState Reason Priority
