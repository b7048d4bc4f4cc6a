# Which tasks of a waiting array get rows of their own in accounting when they are changed one by one.
t sbatch -N 4 --exclusive gate
wait_gate 1
t sbatch -a 0-7 gate
t sbatch -H -a 0-2 gate
wait_until sh -c 'sacct -n -j 3 | grep -q 3_'
t scontrol update JobId=2_1 Comment=one
t scontrol update JobId=2_3 TimeLimit=5
t scontrol hold 2_4
t scontrol update 'JobId=3_[0-1]' JobName=other
t scontrol update JobId=2_5 Partition=debug
rows() { sacct -X -n -P -j "$1" -o JobID,State; }
has_row() { rows "${1%_*}" | grep -q "^$1|"; }
wait_until has_row 2_5
wait_until has_row 3_1
wait_until has_row '2_.0,2,6-7.'
wait_until has_row '3_.\?2.\?'
t sorted rows 2,3
t sbatch -a 0-1 -d afterany:1 gate
t scontrol hold 10_0
t sorted squeue -h -j 10 -o '%i %A'
