# --nodelist may name a file, which is read as sbatch reads one.
mask '/^scancel: select\//d'  # 22.05 tells of its plugins under -v
t sbatch -w node1 gate
wait_gate 1
: >empty
printf 'node2*2\nnode3\n' >others
printf '# the first\nnode1*2\n' >first
for file in empty missing others first; do
  t scancel -v -w ./$file
done
wait_state 1 CANCELLED
