# A task epilog that overruns its five seconds is killed, and the step still succeeds.
printf '#!/bin/sh\necho began >>log\nsleep 25\necho ended >>log\n' >epilog
chmod +x epilog
t srun --task-epilog="$PWD/epilog" echo ran
t cat log
wait_done 1
t sacct -n -P -o JobID,State,ExitCode
