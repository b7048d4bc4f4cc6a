# A task prolog that fails gives the task its exit code, and the task does not run.
script() { printf '#!/bin/sh\n%s\n' "$2" >"$1"; chmod +x "$1"; }
script bad 'exit 3'
script killed 'kill -TERM $$'
echo 'exit 0' >plain
cp plain headless
chmod +x headless
for program in "$PWD"/{bad,killed,plain,headless,missing} ./bad; do
  t srun -w node1 --task-prolog="$program" echo ran
done
t srun --task-epilog="$PWD/plain" echo ran
t srun --task-epilog="$PWD/headless" echo ran
