# salloc in the queue, and with --no-shell.
mask '/has been revoked/d'  # whether it comes, and where, is a race
start() { rm -f pid; converse sh -c 'echo $$ >pid; exec env --default-signal salloc "$@"' - "$@"; }
t salloc --no-shell -N 4 --exclusive -J keeper
t squeue -h -o '%i|%j|%T|%N|%o'
t srun --jobid=1 -N 1 -n 1 printenv SLURMD_NODENAME
t salloc -I true
t salloc --immediate=2 true
SLURM_EXIT_IMMEDIATE=7 t salloc -I -H true
start -J second true
wait_until prints PENDING squeue -h -n second -o %T
scancel -n second
hear_out
start -J third true
wait_until prints PENDING squeue -h -n third -o %T
sleep 0.5; kill -INT "$(<pid)"
hear_out
start -J fourth echo at last
wait_until prints PENDING squeue -h -n fourth -o %T
scancel 1
hear_out
start -J held -H echo released
wait_until prints PENDING squeue -h -n held -o %T
scontrol release "$(squeue -h -n held -o %i)"
hear_out
start -J long -p debug -t 60 true
wait_until prints PENDING squeue -h -n long -o %T
sleep 0.5; kill -TERM "$(<pid)"
hear_out
wait_until prints '' squeue -h -o %i
wait_sacct 9 CANCELLED
t sacct -X -P -o JobID,JobName,State,ExitCode
