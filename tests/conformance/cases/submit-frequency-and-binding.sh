# The words of --cpu-freq and --mem-bind, abbreviated or in capitals, as Slurm spells them back.
told() { "${@:2}" env | grep "^$1" | sort | xargs; return "${PIPESTATUS[0]}"; }
shown() { id=$(sbatch --parsable -H "$@" gate) && scontrol show job "$id" | grep -E 'Governor|_freq'; }
for words in perf PERFECT me med him1 highm ond onde lo-hi:user 1000-2000:USERspace; do
  t shown --cpu-freq=$words
done
t told SLURM_CPU_FREQ salloc -Q --cpu-freq=LOWEST-him1:perf
t only cpu-freq bash -c 'sbatch -v -H --cpu-freq=perf gate 2>&1'
for words in V,LOCAL v,q,local q P,rank,no mapmem=0,1,v 'mask_mem:0xA*2,0x1' sort,p,v sort,nosort,local local,0 local, ''; do
  t told SLURM_MEM_BIND salloc -Q --mem-bind="$words"
  t told SLURM_MEM_BIND srun -Q --mem-bind="$words"
done
t told SLURM_CPU_BIND srun -Q '--cpu-bind=mask_cpu:0x1*2,0x2'
t told SLURM_CPU_BIND srun -Q --cpu-bind=cores,
