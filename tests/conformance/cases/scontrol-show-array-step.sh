# After an array task's id, 22.05 ignores the step's.
t sbatch -a 3 --wrap 'srun ./gate'
wait_gate 1
step_ids() { scontrol -o show step "$1" | cut -d ' ' -f 1; }
t step_ids 1.0
t step_ids 1_3.0
t step_ids 1_3.5
