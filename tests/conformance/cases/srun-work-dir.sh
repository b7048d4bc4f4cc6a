# Where tasks run, and how their program is found.
mkdir sub bin
printf '#!/bin/sh\necho "$0 in $(pwd)"\n' | tee bin/tool sub/tool >local
chmod +x bin/tool sub/tool local
t srun local
t srun ./local
t srun -D sub ./tool
PATH=$PWD/bin:$PATH t srun -D sub tool
t srun bin/tool
t srun --chdir=missing pwd
t sbatch -D sub --wrap 'cd ../bin; srun pwd; srun ./tool'
wait_done 7
t cat sub/slurm-7.out
