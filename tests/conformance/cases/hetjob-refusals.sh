# One bad component refuses the whole job. The ids show how many each refusal used up.
next() { sbatch --parsable -H --wrap true; }
t sbatch -H -n 1 : -p nowhere --wrap true
t next
t sbatch -n 1 : --mem=99G --wrap true
t next
t sbatch --mem=99G : -n 1 --wrap true
t next
t sbatch -H -a 1-2 : -n 1 --wrap true
t sbatch -H : -a 1-2 --wrap true
t next
t sbatch -H --wrap true : -n 2
t sbatch -H : --wrap true
t sbatch -H -n 1 : --bad --wrap true
t sbatch -H -n 1 : -t never --wrap true
t sbatch --test-only -n 1 : -N 1 -n 2 --wrap true
t next
t sbatch -n 1 : -H --wrap true
printf '#!/bin/sh\n#SBATCH -H -n 1 hetjob -n 3\n#SBATCH -c 2\n' >inline.sh
t sbatch inline.sh
printf '#!/bin/sh\n#SBATCH -H\n#SBATCH HetJob\n' >last.sh
t sbatch last.sh
t sbatch -J typed last.sh
t sbatch -n 1 : -n 2 : -n 3 last.sh
SBATCH_PARTITION=debug t sbatch last.sh
printf '#!/bin/sh\n#SBATCH -H -n 1 : -n 2\n' >colon.sh
t sbatch colon.sh
t sbatch -H -d afterok:1 --begin=2050-01-01 -C '' -x node4 --exclusive --time-min=3 -t 9 -D /tmp : -n 2 --wrap true
t squeue -t all -S i -o '%i|%j|%P|%T|%r|%C|%E|%x|%h|%l|%S|%Z'
t sh -c 'sbatch -v -H -n 1 : -n 2 --wrap true 2>&1 | grep -v select/'
