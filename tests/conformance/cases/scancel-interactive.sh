# What scancel -i asks, and which answers it takes.
# At the end of stdin scancel asks for ever, so spare answers follow.
answers() { printf '%s\n' "$@" n n n n n n n n; }
for name in a b c; do t sbatch -H -J $name gate; done
t sbatch -H -J array -a 1-3 gate
answers n | t scancel -i 1
answers what '' No | t scancel -i 1
answers '  y' n | t scancel -i 1
t squeue -h -S i -o '%i %j'
answers 'Yes please' n | t scancel --interactive 2 3
t squeue -h -S i -o '%i %j'
answers y | t scancel -i 99
answers y | t scancel -i 2
answers n | t scancel -i 4
answers y | t scancel -i 4_2
answers n n n | t scancel -i -u "$USER"
answers n | t scancel -i -s USR1 3
t squeue -h -S i -o '%i %j'
id=$(sbatch --parsable -J running --wrap "srun ./gate")
wait_gate "$id"
answers n | t scancel -i "$id.0"
answers n | t scancel -i -s USR1 "$id.0"
answers n | t scancel -i -s KILL -n running
release
