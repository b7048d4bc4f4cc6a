# Tabs, values on the next line, quotes side by side, and options that only work on the command line.
job() { printf '#!/bin/sh\n%s\ntrue\n' "$1" >job.sh; echo "# $1"; t sbatch -H job.sh; }
job $'#SBATCH\t-J\ttabs\n#SBATCH --time\n#SBATCH 7'
job "#SBATCH -J 'it'\"'\"s --comment=a\\#b#c"
job '#SBATCH --parsable --quiet --wrap=false'
job '#SBATCH -t 5 --comment "open'
job '#SBATCH --mem 5 G'
job '#SBATCH --array=1-3 --nodes=0x2'
job $'#SBATCH -n 2\n#SBATCH -n 3 # -n 4\n:\n#SBATCH -n 5'
t squeue -h -S i -o '%i|%j|%l|%C|%k'
