# A task epilog runs after each task. Its status is logged and changes nothing.
script() { printf '#!/bin/sh\n%s\n' "$2" >"$1"; chmod +x "$1"; }
script good 'echo said; echo "after task $SLURM_PROCID" >>log'
script bad 'exit 3'
script killed 'kill -TERM $$'
script brief 'sleep 1; echo "brief ended" >>log'
t srun -n 2 --task-epilog=./good true
t srun --task-epilog="$PWD/good" sh -c 'exit 2'
t srun --task-epilog="$PWD/bad" true
t srun --task-epilog="$PWD/killed" true
t srun --task-epilog="$PWD/missing" true
t srun --task-epilog="$PWD/brief" true
t sort log
wait_done 1 2 3 4 5 6
t sacct -n -P -o JobID,State,ExitCode
