# cluster: gpus
# Features choose nodes.
for features in 'ib&amd' 'intel|amd&ib' '[intel|amd]' '[intel*1&amd*1]' 'amd&intel' 'amd|arm'; do
  t sbatch --test-only -C "$features" gate
done
t sbatch --test-only -N 2 -C ib gate
t sbatch --test-only -N 2 -x node1 -C '[intel|amd]' gate
t sbatch --test-only -N 3 -C '(intel&ib)|amd' gate
