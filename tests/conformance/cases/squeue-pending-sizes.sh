# The nodes, CPUs and memory that a pending job is shown with, before any is chosen.
while read -r options; do
  # shellcheck disable=SC2086
  sbatch -Q -H -J "$options" $options --wrap true
done <<'END'
-n 5
-n 4
-n 3 -c 2
-n 3 -c 3
-c 4
-N 2 -c 2
-N 2-3
-N 1-4 -n 6
-N 2 -n 3
--ntasks-per-node=2
--ntasks-per-node=2 -n 5
--ntasks-per-node=2 -N 2
--ntasks-per-node=2 -N 2 -c 2
--ntasks-per-node=3 -N 2 -n 4
--mincpus=3
--mincpus=3 -N 2
--mincpus=2 -n 3
--exclusive
--exclusive -N 2
-O -n 9
-O -n 9 -N 2
-O -n 3 -c 2
-w node[1-2]
-w node1 -n 6
-w node1 -N 2
--mem=0
--mem=2G -n 6
--mem=1500 -N 2
--mem-per-cpu=2G -n 4
--mem-per-cpu=4G -n 3
-p debug,batch -n 8
END
t squeue -S i -O 'Name:36,NumNodes:6,MaxNodes:10,NumCPUs:5,MaxCPUs:9,MinCPUs:9,NumTasks:6,MinMemory:11,tres-alloc:'
t squeue -h -S i --noconvert -j 27,29 -O MinMemory:8,tres-alloc:
