# scancel -i ends once it has its answers, though its stdin is still open.
for name in a b b c c; do t sbatch -H -J $name gate; done
converse scancel -i 1
say y
hear_out
converse scancel -i -n b
say n
say perhaps
say y
hear_out
converse scancel -i -n nothing
hear_out
t squeue -h -S i -o '%i %j'
converse scancel -i -n c
say y
wait_state 4 CANCELLED
say n
hear_out
t squeue -h -S i -o '%i %j'
