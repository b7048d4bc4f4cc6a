# Mistakes, and options that do not go together.
t sinfo -t bogus
t sinfo -o '%P %q'
t sinfo -O nodes,bogus
t sinfo -l -o %P
t sinfo -l -O nodes
t sinfo -s -o %P
t sinfo -N -p debug -o %N
t sinfo -R -o %P
t sinfo -s -N -p debug -h
t sinfo -i 0
t sinfo -T
t sinfo -T -o %P
t sinfo -M fake -h -o %P
t sinfo --bogus
t sinfo -p
t env SINFO_FORMAT=%P sinfo
t env SINFO_FORMAT=%P sinfo -h -l
t env SINFO_FORMAT=%P sinfo -s
t env SINFO_PARTITION=debug sinfo -h -p batch
t env SINFO_PARTITION=debug sinfo -h -a
t env SINFO_ALL=1 SINFO_SORT=-P sinfo -h
t sinfo -h -S -#P
t sinfo -h -S '#-P'
t sinfo -h -d -r
t sinfo -h -F
t sinfo -h -t idle -t all
t sinfo -h -t all,idle
t sinfo --helpformat
t sinfo --helpFormat
t squeue --helpformat
t squeue --helpFormat
