# Selecting steps, in plain jobs and in arrays.
t sbatch -J plain -N 2 -t 10 --wrap 'srun -N 1 -n 1 -w node2 -J first -t 5 ./gate'
wait_gate 1
t sbatch -J tasks -p debug -a 4-5 --wrap 'srun -c 1 ./gate'
wait_gate 2 3
t squeue -s -o '%i %j %P %N %A %l %u %b'
t squeue -h -s -O 'StepID:10,JobID:3,ArrayJobID:3,ArrayTaskID:4,NumCPUs:3,StepState:9,tres-per-task:8,tres-per-step:8,CPUFreq'
for options in '-j 2' '-j 3' '-j 2_5' '-w node2' '-p debug' '-n first' '-n plain' '-u nobody' '-t PD' '-A x' '-q x' '-S -i' 1.0,2_4.0 1.batch 3.0 2.0 2_5.1 x.0 1.-1 1.; do
  # shellcheck disable=SC2086
  t squeue -h -o %i -s $options
done
t scontrol suspend 1
t squeue -h -s -j 1 -O StepID:10,StepState
t squeue -h -j 1 -o '%t %R %N %C %e'
