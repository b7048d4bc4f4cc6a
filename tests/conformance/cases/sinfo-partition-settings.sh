# The settings of partitions, as columns and as sort keys.
t scontrol create PartitionName=a_long_partition Nodes='node[2-3]' MaxTime=2-0 DefaultTime=90 MinNodes=2 MaxNodes=2 PriorityTier=5 RootOnly=YES OverSubscribe=FORCE:2 AllowGroups=root
t scontrol create PartitionName=empty State=DRAIN MaxNodes=2048 OverSubscribe=EXCLUSIVE Hidden=YES
t scontrol update PartitionName=debug State=DOWN MaxNodes=1 OverSubscribe=YES PriorityJobFactor=3 MaxCPUsPerNode=2
t sinfo
mask_date_line
t sinfo -l
t sinfo -s
t sinfo -N -n node3 -S N,P
t sinfo -o '%a %D'
t sinfo -h -S -p,R -o %R
t sinfo -h -S a,R -o '%R %a'
t sinfo -h -S s,R -o '%R %s'
t sinfo -h -S h,R -o '%R %h'
t sinfo -h -S r,R -o '%R %r'
t sinfo -h -S g,R -o '%R %g'
t sinfo -h -S L,R -o '%R %L'
t sinfo -h -S I,R -o '%R %I'
t sbatch -H -p debug --wrap true
t sbatch -H -p a_long_partition -N 2 --wrap true
t squeue -S i -o '%i %P %h %l %D'
