# Joining and negating the values of --states.
scontrol update NodeName=node1 State=DOWN Reason=dead
scontrol update NodeName=node2 State=DRAIN Reason=why
sbatch -Q -w node3 gate
wait_gate 1
for states in 'idle&drain' idle+drain '~idle' '~idle+~down' '~drain,down' '~drained' '~~idle' inval '?' dynamic_n; do
  t sinfo -h -p batch -t "$states" -o %N
done
release
