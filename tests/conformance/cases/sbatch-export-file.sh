# --export-file stands in for the caller's variables, and --export decides whether it counts.
printf 'A=1\0' >variables
export B=2
cat >job.sh <<'EOF2'
#!/bin/sh
echo "A=$A B=$B $SLURM_SUBMIT_DIR login=$SLURM_GET_USER_ENV"
EOF2
for export in '' --export={ALL,NONE,NIL,B,'ALL,A=5'}; do
  t sbatch -W -Q -o out --export-file=variables $export job.sh
  t only '^A=' cat out
done
