# Whether a job that no nodes could hold is refused or waits depends on what else is wrong with it.
try() { sbatch -Q -J "$*" "$@" gate; }
reasons() {
  sleep 4 # each starts as PartitionConfig, until the scheduler has looked at it
  t squeue -h -S i -o '%j|%T|%r'
  scancel -t PENDING
}
t try -N 5 -c 4
t try -N 5 --mem=9G
t try -n 5 -c 3
t try -p debug -t 40 -n 9
t try -p debug -t 40 -N 3
t try -p debug -t 40 -c 5
t try -p debug,batch -n 17
t try -p debug,batch -N 3 --mem=9G
reasons
t scontrol update PartitionName=debug State=DOWN
t try -p debug -c 5
t try -p debug -N 3
reasons
