# Later releases can note on a job why it was cancelled.
t sbatch -H -J held gate
t sbatch -H -J other gate
t scancel -v -n held --admin-comment=hello
t scancel 99 --admin-comment=hello
t scancel s123
t squeue -h -t all -S i -O 'JobID:|,State:|,Admin_Comment:'
