# Odd but accepted --array values, and when squeue shows a step.
for spec in '[1,3]' 1,,2 , %2 1-3%0 1-3%2,7 01-03 0-10:2 1-16:3 1-13:3 0-100:10%3 1-3: 1:2 1-3:1001; do
  t sbatch -H --array="$spec" gate
done
t squeue -h -S i -o %i
