# The forms that real clients use, over running, held and dependent jobs.
t sbatch -J 'my job' -t 1-2:00:00 --mem=4G -c 2 gate
t sbatch -J 'naïve-größe' -H -t 30 -N 2 --comment='a|b c' --wrap true
t sbatch -J after -d afterany:1:2 --wrap true
t sbatch -J arr -a 0-2 -p debug -d afterok:1 --wrap true
wait_gate 1
wait_reason 3 Dependency
wait_reason 4 Dependency
mask 's/\b0:[0-5][0-9]\b/0:##/g' 's/1-0[12]:[0-9]{2}:[0-9]{2}/1-##/g'
t squeue --noheader --jobs=1,2,3 -o '%i^^^%t^^^%r^^^%B^^^%u^^^%D^^^%C^^^%R^^^%P^^^%l^^^%M^^^%S^^^%j^^^%V'
t squeue '--format=%i|%T' --states=all --noheader --name 'my job'
t squeue -o '%i %t' -t all -p batch -u "$USER"
t squeue '--format=%i %t' --job 1,4
t squeue --format=%i -r --user="$USER" --states=R,S,CG
t squeue -a -o '%A %t'
t squeue --format '%A|%u|%t|%.15j|%Z'
t squeue --me -o '"%i","%j","%t","%M","%L","%D","%C","%m","%b","%R"'
t squeue -O JobArrayID,StateCompact,Reason -t all --me
t squeue --me -o %i -h -r -t all
t squeue
t squeue -o '%.3j|%4j|%k|%E'
t squeue --start
t squeue --user "$USER" -j 4_1
t squeue --part debug --sta PD -h
t squeue --state=pending --sort=+i -h -o %i
t squeue -hj3 -o%E
t squeue -n ARR,after -h -o %i
t squeue -w node1 -h -o %i
t squeue -w 'node[2-4]' -h -o %i
t squeue -h -S M,-i -o %i
t squeue -h -S l -o %i
t squeue -h -S -m,i -o %i
