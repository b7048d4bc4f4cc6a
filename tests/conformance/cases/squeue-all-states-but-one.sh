# The reference client asks in this way when most of its jobs wait, or most of them run.
t sbatch gate
t sbatch -H gate
t sbatch --wrap 'exit 3'
wait_gate 1
wait_done 3
t squeue -h --all --me --states=R,S,CF,CG,CD,F,CA,TO,NF,PR,OOM,DL,BF -S i -o '%i %T'
t squeue -h --all --me --states=PD,S,CF,CG,CD,F,CA,TO,NF,PR,OOM,DL,BF -S i -o '%i %T'
release
