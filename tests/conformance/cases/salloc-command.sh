# salloc runs its command here, gives the job back, and exits as the command did.
mask_show_job
mask "/has been revoked/d"  # whether it comes before salloc has gone is a race
t salloc echo hello
t salloc -J named sh -c 'exit 3'
t salloc sh -c 'kill -TERM $$'
t salloc sh -c 'kill -KILL $$'
t salloc sh -c 'kill -INT $$'
t salloc sh -c 'kill -USR1 $$'
t salloc no-such-program
: >plain
t salloc ./plain
t salloc -Q sh -c 'echo quiet; exit 2'
t sorted salloc -N 2 -n 3 srun -l printenv SLURMD_NODENAME
t salloc -n 2 sh -c 'srun -n 1 true; srun -n 1 false; true'
mkdir sub
t salloc -D sub pwd
t salloc -D nowhere pwd
echo 'echo "job $SLURM_JOB_ID, $SLURM_JOB_NAME"; exit 4' >typed
SHELL=/bin/sh t salloc <typed
echo '[ $0 = "$(getent passwd $USER | cut -d : -f 7)" ] && echo login shell; squeue -h -o %o | grep -c "$0"' >typed
SHELL=/bin/false t salloc -Q <typed
t salloc -t 5 -n 2 --comment=note sh -c 'scontrol show job $SLURM_JOB_ID; squeue -h -o "%i|%j|%T|%o|%N|%B"'
printf 'echo no interpreter line\n' >bare; chmod +x bare
t salloc ./bare
t salloc bare
t salloc ./nothing
t salloc sh -c 'scontrol notify $SLURM_JOB_ID hello; sleep 1'
t salloc -Q salloc -Q printenv SLURM_JOB_ID
SLURM_EXIT_ERROR=9 t salloc no-such-program
wait_until prints '' squeue -h -o %i
wait_sacct 2 FAILED
wait_sacct 15 COMPLETED
t squeue -h -t all -S i -O JobID:4,Name:16,State:11,Reason:32,exit_code:6
t sacct -P -j 1,2,3,4,5,6,7,8,9,10,11,12,15 -o JobID,JobName,State,ExitCode,DerivedExitCode,NNodes,AllocCPUS,WorkDir,SubmitLine
