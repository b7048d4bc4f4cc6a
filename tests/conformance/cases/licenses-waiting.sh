# cluster: by-core
# A job that waits for licences holds up no other.
t sbatch -L matlab:3,comsol gate first
wait_gate 1
t sbatch -L matlab:2 gate
t sbatch -L matlab gate
wait_gate 3
wait_reason 2 Licenses
t squeue -S i -o '%i %t %r %W'
t squeue -h -S i -L ansys,comsol -o %i
t only 'Licen|TRES' scontrol show job 1
t scontrol -o show lic
t scontrol update job 2 licenses=matlab:9
t scontrol update job 3 licenses=ansys:2
t scontrol -o show lic
release first
wait_gate 2
wait_done 1
t scontrol -o show lic
t sacct -X -P -j 1 -o JobID,ReqTRES,AllocTRES
release
