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
# 26.05 does not refuse the step that asks for more memory than its job has, but lets it wait for ever.
t sbatch --wrap 'srun -N 2 true; srun -w node2 true; timeout 5 srun --mem=2G true; echo "exit $?"; srun --gres=gpu:1 true' -o log >/dev/null
wait_until grep -q gres log
t cat log
