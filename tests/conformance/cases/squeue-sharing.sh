# OverSubscribe and Exclusive, as a job's options and its partition's settings decide them together.
for option in -Jplain --oversubscribe --exclusive --exclusive=user --reboot; do sbatch -Q -H -p debug $option gate; done
sharing() { squeue -h -S i -O OverSubscribe:/,Exclusive: 2>/dev/null | paste -sd ' ' -; }
t sharing
for setting in OverSubscribe=EXCLUSIVE OverSubscribe=YES OverSubscribe=FORCE:2 OverSubscribe=FORCE:1 OverSubscribe=YES:1 \
  ExclusiveUser=YES ExclusiveUser=NO Exclusive=NODE Exclusive=TOPO Exclusive=USER Exclusive=no; do
  t scontrol update PartitionName=debug $setting
  t only 'Exclusive|OverSubscribe' scontrol show partition debug
  t sharing
done
