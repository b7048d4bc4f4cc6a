# Which spellings of an id squeue and scontrol take, and what they say of the others.
sbatch -Q -H --array=1-4 gate
sbatch -Q gate
wait_gate 2
mask 's/(SrunHost:Pid=).*/\1HOST:PID/'
for id in 2x 2.0 2+0 2_ '1_[1-2]' 1_9 1_4294967294 4294967298 sxx; do t squeue -h -o %i -j "$id"; done
for id in 0 2_ 1_2 1_9 _1 2x 4294967298; do t only 'JobId=|found' scontrol show job "$id"; done
for id in 2 2.0 2.batch 2.interactive 2. 2.-1 2,3 1_1.0 9 9.0; do t only 'StepId=|found' scontrol show step "$id"; done
t squeue -h -u 54321
t squeue -h -t expediting
t scontrol show resources 2
t scontrol show resources 1
t scontrol show resources 9
t scontrol show topoconf
t scontrol show frontend
printf 'a1\na2\n' | t scontrol show hostlist -
for options in -s -a --me '-t PD' '-S i' --running-over=1; do t squeue -h --only-job-state $options; done
t squeue -h --running-over=0
t squeue -h --running-over=5 --running-under=1
t squeue -h -o %i --running-under=5
release
