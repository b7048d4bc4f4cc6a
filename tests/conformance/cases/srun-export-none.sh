# Steps inherit sbatch's --export=NONE, and so have no PATH to find their program on.
srun=$(command -v srun)
export MINE=kept
t sbatch --export=NONE --wrap "export INNER=set; $srun printenv INNER 2>err; echo gave \$?; $srun --export=ALL printenv INNER" >/dev/null
wait_done 1
t cat slurm-1.out
t sort err
t srun --export=MINE,NEW=1 /bin/sh -c 'echo "$MINE $NEW $HOME"'
t srun --export=ALL,MINE=other printenv MINE
