# cluster: by-core
mask_date_line
t sinfo -Nl
t sinfo -o '%P %z %X %Y %Z %c %d %w %m %N'
t sinfo -e -S N -o '%z %c %d %w %N'
t sinfo -N -S -d,N -o '%N %d'
t sinfo -N -S Y,-N -o '%N %Y'
t sinfo -N -S -z,N -o '%N %z'
for node in big1 phys1; do
  t node_fields $node CoresPerSocket CPUTot Sockets Boards MemSpecLimit ThreadsPerCore TmpDisk Weight CfgTRES
done
t sbatch -H -B 2:3:1 --tmp=10G --ntasks-per-socket=3 gate
t squeue -o '%C %H %I %J %z %d'
t job_fields 1 NumCPUs NumTasks ReqB:S:C:T Socks/Node NtasksPerN:B:S:C MinTmpDiskNode
t sacctmgr -P show tres
