# cluster: gpus
# Which columns split rows, and in what order they come.
t scontrol update NodeName=node3 Weight=7
t sinfo -p batch -o '%P %G %w %D %N'
t sinfo -p batch -o '%w %N'
t sinfo -p batch -e -S -w -o '%w %N'
t sinfo -p batch -S f -o '%f %b %N'
t sinfo -a -o '%P %G %l %p %c %m'
t sinfo --noheader -O CPUs,Memory,Partition
t sinfo -aho %F/%C
t sinfo -h -o '%l %D'
t sinfo -h -S -P -o '%R %z %s %L'
t sinfo -h -n 'node[2-3]' -o '%P %N'
t sinfo -h -n node3 -o '%P %D %c %T %f'
t sinfo -h -n node3 -N -o '%N %P'
t sinfo -h -N -p batch -S -N -o '%N %c'
t sinfo -h -o '%a'
t sinfo -h -t down -o '%N %D'
