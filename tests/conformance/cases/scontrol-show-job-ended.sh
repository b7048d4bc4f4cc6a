# Records of a task that failed and of a job that was cancelled as it ran.
mask_show_job
t sbatch -a 7 -t 5 --mem-per-cpu=100 --wrap 'srun sh -c "exit 4"; exit 2'
t sbatch -N 2 -w 'node[3-4]' --comment='two words' -e /dev/null gate
wait_done 1
wait_gate 2
t scancel 2
wait_done 2
t scontrol --details show job 1_7
t scontrol show jobid=2
