# salloc when it is signalled, or its job is taken away, while its command runs.
mask '/Relinquishing/,${/has been revoked/d}'  # whether that still comes is a race
start() { rm -f pid; converse sh -c 'echo $$ >pid; exec env --default-signal salloc "$@"' - "$@"; }
running() { wait_until prints RUNNING squeue -h -n "$1" -o %T; id=$(squeue -h -n "$1" -o %i); wait_gate "$id"; }
start -J cancelled ./gate a
running cancelled; scancel "$id"; sleep 1; release a
hear_out
start -J killed -K ./gate b
running killed; scancel "$id"; sleep 1; release b
hear_out
start -J chosen --kill-command=USR1 ./gate c
running chosen; scancel "$id"; sleep 1; release c
hear_out
for name in HUP INT TERM QUIT USR1; do
  start -J "$name" ./gate "$name"
  running "$name"; kill "-$name" "$(<pid)"; sleep 1
  t squeue -h -t R -o %j
  release "$name"
  hear_out
done
start -J signalled ./gate d
running signalled; scancel -s USR1 "$id"; sleep 1; release d
hear_out
start -J step srun ./gate e
running step; scancel "$id"
mask '/srun|slurmstepd|STEP/d'
hear_out
wait_until prints '' squeue -h -o %i
wait_sacct "$id" CANCELLED
t sacct -X -P -o JobID,JobName,State,ExitCode
