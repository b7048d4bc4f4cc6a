# A job that is ending keeps only the nodes on which it still has processes.
printf '#!/bin/sh\ntrap "" TERM\n./gate\n' >stubborn
t sbatch -N 2 -t 5 stubborn
wait_gate 1
t scancel 1
wait_state 1 COMPLETING
wait_until prints node1 squeue -h -o %N
t squeue -o '%i %t %T %r %R %N %D %C %B'
t squeue -h -O tres-alloc:
t squeue -h -w node2 -o %i
t squeue -h -t CA -o %i
t squeue -h -t CG -o %i
t sinfo -p batch
t sinfo -o '%C %F'
release
wait_done 1
t sinfo -p batch
