# With several tasks, srun's status is the worst one, and the step's follows other rules.
quiet() { "$@" 2>/dev/null; }
t quiet srun -n 2 sh -c 'exit $((3 - 3 * SLURM_PROCID))'
wait_done 1
t quiet srun -n 3 sh -c 'exit $((SLURM_PROCID + 1))'
wait_done 2
t quiet srun -n 2 sh -c '[ $SLURM_PROCID = 0 ] && kill -HUP $$; exit 200'
wait_done 3
t quiet srun -N 2 sh -c '[ $SLURM_PROCID = 0 ] && kill -HUP $$; exit 7'
wait_done 4
t srun -n 2 -K sh -c '[ $SLURM_PROCID = 1 ] && exit 3; exec sleep 60'
wait_done 5
t sacct -P -o JobID,State,ExitCode
