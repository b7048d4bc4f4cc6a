# cluster: as-written
# What Slurm makes of a slurm.conf that takes liberties.
# No recording on 22.05, whose controller does not start with a node that has a CPU for each socket.
t sinfo -N -p all -o '%N %c %z %m %d %w %f %G %t %E'
t sinfo
t scontrol show partition
