# The letters of a file's pattern that each listing expands, for jobs and for steps.
mask 's/\bs[0-9A-Z]{13}\b/SLUID/g' 's/(SrunHost:Pid=).*/\1HOST:PID/'
sbatch -Q -H --array=11-13 -o 'o-%j-%x-%N-%3a-%A-%%-%s-%J-%n-%t-%b-%S-%r' gate
sbatch -Q -c2 -o 'o-%N' --wrap 'srun -o so%j.%s -e se -i gate ./gate'
wait_gate 2
for id in 1 1_12 2; do
  t only Std scontrol show job $id
  t squeue -h -j $id -O 'StdOut:|,StdErr:|' --expand-patterns
done
t only 'Std|TresPerTask' scontrol show step 2.0
t squeue -h -s -O 'StepId:|,StdOut:|,StdErr:|,StdIn:|,tres-per-task:'
release
