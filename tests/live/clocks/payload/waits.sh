# Waits for an hour in each of a shell's ways, and prints how long each took on each clock.
try() {
  local start=$(date +%s) seconds=$SECONDS
  touch before
  eval "$2"
  touch after
  echo "$1 $(($(date +%s) - start)) $((SECONDS - seconds)) $(($(stat -c %Y after) - $(stat -c %Y before)))"
}
try sleep 'sleep 1h'
try background 'sleep 30m & sleep 1h & wait'
try timeout 'timeout 1h sleep infinity'
try read 'read -t 3600 < <(exec sleep infinity); kill $!'
try pipeline '{ sleep 1h; echo; } | cat >/dev/null'
try empty-environment 'env -i /bin/sh -c "sleep 1h"'
try no-preload 'LD_PRELOAD= sleep 1h'
try orphan '(setsid sh -c "sleep 1h; echo" &) | cat >/dev/null'
try stopped 'sleep 1h & sleep 1m; kill -STOP $!; sleep 10m; kill -CONT $!; wait -f $!'
try flock '{ flock 9; sleep 1h >/dev/null & } 9>lock; flock lock true'
try job 'sbatch -Q --wait --export=NONE --wrap "sleep 1h"'
try step 'sbatch -Q --wait -n2 --wrap "srun --export=NONE /bin/sleep 1h"'
try srun 'srun -N2 sleep 1h'
echo done
