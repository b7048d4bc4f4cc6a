# Steps that ask for more than their job has. One that waits instead of being refused is ended by timeout.
cat >job.sh <<'EOF'
#!/bin/sh
for options in --mem-per-cpu=2G '--mem=2G --immediate=1' '--mem=2G --overlap' --mem=9000 '-c 2' '-n 2'; do
  echo "== $options"
  timeout 5 srun $options true
  echo "exit $?"
done
EOF
patience=60
t sbatch -n 1 job.sh
t sbatch -n 1 --mem=500 job.sh
wait_done 1 2
t cat slurm-1.out
t cat slurm-2.out
