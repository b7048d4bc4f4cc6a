# Successive steps take turns on their job's nodes, also after steps that name or exclude some.
cat >steps <<'EOF2'
#!/bin/sh
for options; do
  echo "$options: $(srun $options printenv SLURM_STEP_NODELIST 2>/dev/null | sort -u)"
done
EOF2
t sbatch -W -N 4 steps -N3 -N2 -N3 -N1 -N2 -N3 -N4 -N1 -N3
t cat slurm-1.out
t sbatch -W -N 3 steps -N1 -N1 '-N1 -x node1' -N1 '-N1 -x node3' -N1 '-N1 -w node3' -N1 '-N2 -w node1' -N1
t cat slurm-2.out
t sorted srun --exclusive -n 2 printenv SLURM_CPUS_ON_NODE
t srun --exclusive printenv SLURM_CPUS_ON_NODE
