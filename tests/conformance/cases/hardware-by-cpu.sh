# cluster: by-cpu
# A job is charged only for its CPUs, but no other job gets the rest of their cores.
given -n3 -c3
given -N2 -n7
given --threads-per-core=1 -n10
given --hint=nomultithread -c4
given --ntasks-per-core=1 -n10
given --ntasks-per-socket=2 -n6
given --ntasks-per-socket=1 --ntasks-per-node=3
given --threads-per-core=4
given -B 2:2:2
given --exclusive --threads-per-core=1
given --tmp=1001
given -G2 -L stata:2,abaqus@lm1
for id in 13 14 15; do t sbatch -w a1 -c3 gate; wait_gate $id; done
t sbatch -w a1 gate
wait_reason 16 Resources
t squeue -S i -o '%i %t %C %N %r'
t node_fields a1 CPUAlloc AllocMem State Sockets CoresPerSocket ThreadsPerCore TmpDisk
t node_fields b1 Boards Sockets Weight Gres CfgTRES
t only CPU_IDs scontrol -d show job 14
t sinfo -N -o '%N %C %z %d %w %G'
release
