# Filters narrow the ids that are given, and input variables act as filters.
t sbatch -H -J alpha --wrap true
t sbatch -H -J beta -p batch,debug --wrap true
t sbatch -J gamma -w node3 gate
t sbatch -H -J delta --wrap true
wait_gate 3
t scancel -n beta 1
t scancel -p debug
t scancel -t R 1 2 77
t scancel -A other
t env SCANCEL_NAME=delta scancel 1 4
t scancel -w 'node[1-2]'
t squeue -h -S i -o %j
t scancel -w node3 -q normal -A root
t scancel 1,2
wait_done 1 2 3
t squeue -h
