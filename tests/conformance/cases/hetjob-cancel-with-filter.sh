# With a filter, the controller still cancels only the component that is named.
# cluster: backfill
# No recording on 22.05, where scancel itself applies the filter.
list() { squeue -h -t all -S i -o '%i|%T'; }
sbatch -Q -n 1 : -n 1 : -n 1 : -n 1 gate
wait_gate 1
t scancel --ctld -t R 1+1
t scancel --ctld -t R 3
t scancel --ctld -t R 1+7
wait_until prints CANCELLED squeue -h -t all -j 2,3 -o %T
t list
t scancel --ctld -t R 1+0
wait_state 1 CANCELLED
t list
