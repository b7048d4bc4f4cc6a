# A job that shrinks leaves a RESIZING record, which is listed even without -D.
t sbatch -N 3 gate
wait_gate 1
wait_sacct 1 RUNNING
t scontrol update JobId=1 NumNodes=2
has_two_records() { [[ $(sacct -n -X -j 1 | wc -l) == 2 ]]; }
wait_until has_two_records
t sorted sacct -n -P -j 1 -o JobID,State,NNodes,ReqNodes,NodeList
release
has_ended() { sacct -n -X -j 1 | grep -q COMPLETED; }
wait_until has_ended
t sorted sacct -n -P -j 1 -o JobID,State,NNodes,ExitCode
t sacct -n -P -X -j 1 -s RS -S now-1hour -E now+1hour -o JobID,State,NNodes
