# A step in an array task, as submitit runs it.
cat >job.sh <<'END'
#!/bin/bash
#SBATCH --array=2-3 --ntasks-per-node=2 --nodes=1 --open-mode=append --output=%A_%a_0.out
srun --unbuffered --output %A_%a_%t.out --error %A_%a_%t.err sh -c 'echo "$SLURM_ARRAY_TASK_ID $SLURM_PROCID $SLURM_NTASKS"; echo e >&2'
END
t sbatch job.sh
wait_done 1
t grep . 1_*
t sacct -P -o JobID,JobIDRaw,JobName,NTasks,State
