# The kill line for each way of signalling a script. A suspended job is killed outright, and gets none.
id=0
start() { id=$((id + 1)); sbatch -Q --wrap 'exec ./gate'; wait_gate $id; }
finish() { wait_done $id; t cat slurm-$id.out; t job_fields $id JobState ExitCode; }
start; t scancel -s KILL $id; finish
start; t scancel -b -s TERM $id; finish
start; t scancel -b -s KILL $id; finish
start; t scancel -f -s USR1 $id; finish
start
t scontrol suspend $id
sleep 3 # slurmstepd stops a job in two stages
t scancel $id
finish
t sacct -n -P -j $id -o JobID,State,ExitCode
