# Spaces part job ids as commas do, so a quoted "$ids" works. Newlines do not.
for _ in 1 2 3; do sbatch -Q -b 2050-01-01 gate; done
t scontrol hold ' 1, 2 '
t scontrol hold $'3\n'
t squeue -h -t PD -S i -j 1,2 -o '%i %r'
t scontrol release '1 99'
t scontrol hold '3 x'
t scontrol requeue '1 2'
t scontrol update 'jobid=1 3' comment=x
t scontrol top '1 2'
t squeue -h -S i -o '%i %k'
