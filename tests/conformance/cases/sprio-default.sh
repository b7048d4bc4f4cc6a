t sprio
t sprio -w
sbatch -Q -N 4 --exclusive gate
wait_state 1 RUNNING
sbatch -Q gate
sbatch -Q --nice=5 gate
wait_reason 2 Resources
t sprio
t sprio -l
t sprio -n
t sprio -j 2 -h -o '%i %Y'
t sprio -j 99
