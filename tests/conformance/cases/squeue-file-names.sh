# Where output goes: with patterns as written, or expanded.
t sbatch -H -J name -o 'o.%j.%x' -e '/tmp/e.%u.%N' -i in gate one two
t sbatch -H -a 1-2 --wrap true
t sbatch -H -D /tmp -o 'o.%A.%a.%4j.%%.%s.%t.%n.%J' --wrap true
t sbatch -a 3 -o 'o.%A.%a.%N' gate
t sbatch -a 3 gate
wait_gate 4 5
t squeue -h -S i -O 'StdOut:|,StdErr:|,StdIn:|,Command:|,WorkDir:'
t squeue -h -S i -r -j 2 -O StdOut:
t squeue -h -S i --expand-patterns -O 'StdOut:|,StdErr:|,StdIn:'
t squeue -h -S i -r -j 2 --expand-patterns -O StdOut:
