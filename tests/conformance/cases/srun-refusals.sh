# Requests that srun or the controller turns down.
t srun --mem=9000 true
t srun -t soon true
t srun -w node9 true
t srun --gres=gpu:1 true
t srun -C fast true
t srun -d bad true
t srun --exact --whole true
t srun -r 1 true
t srun --test-only -n 17 true
t srun --wrap true
t sbatch --wrap 'srun -N 2 true; srun -w node2 true; srun --mem=2G true; srun --gres=gpu:1 true' -o log >/dev/null
wait_until grep -q gres log
t cat log
