# A job whose input cannot be read fails before its output file is made.
t sbatch -i missing.txt --wrap cat
wait_done 1
t ls
t sacct -P -o JobID,State,ExitCode
