# --input and --output can name one task, no task, or a file.
echo fed | t sorted srun -n 2 -l cat
echo fed | t srun -n 2 -l -i 1 cat
echo fed | t srun -i none cat
t srun -n 2 -o 1 sh -c 'echo "out $SLURM_PROCID"'
echo line >in
t sorted srun -n 2 -l -i in cat
t srun -i missing cat
t srun -l printf 'a\nb'
echo old >log
t srun -o log --open-mode=append -l echo new
t cat log
printf '1\n2\n3\n' | while read -r n; do t srun sh -c "cat >/dev/null; echo $n"; done
