# Widths pad an array's numbers, and tasks that share a file need --open-mode=append.
t sbatch -a 7,12 -J demo -o '%x-%3a-%4A.out' -e 'all.err' --open-mode=append --wrap 'echo "task $SLURM_ARRAY_TASK_ID" >&2'
wait_done 1
t only '\.(out|err)$' ls
t sorted cat all.err
t sbatch --wait -a 1-3 --wrap 'exit $((SLURM_ARRAY_TASK_ID % 3 * 5))'
