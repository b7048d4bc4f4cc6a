# A job that waits for the node it names holds up nobody else; one that names a drained node says so.
t scontrol update NodeName=node4 State=DRAIN Reason=repair
t sbatch -w node1 --exclusive gate
wait_gate 1
t sbatch -w node1 gate
wait_reason 2 Resources
t sbatch -w node4 gate
t sbatch gate
wait_gate 4
t squeue -h -S i -o '%i %t %R'
