# The words for orders that cannot be carried out.
t sbatch -H gate
t sbatch -H -a 0-5 gate
for order in hold release suspend requeue top; do
  for id in 99 abc 99,98 99_1; do t scontrol $order $id; done
done
for order in suspend resume requeue top; do t scontrol $order 2; t scontrol $order 2_4; done
t scontrol hold 2_77
for id in 0 abc 1x 99; do t scontrol write batch_script $id -; done
for setting in reservation=x licenses=a corespec=1 clusters=a burstbuffer=a mcslabel=a qos=nosuch wckey=a; do
  t scontrol update jobid=1 $setting
done
t scontrol update jobid=99 numnodes=1
t scontrol update 'jobid=2_[4-5]' arraytaskthrottle=2
for setting in state=resume state=mixed state=error state=power_up topology=a; do
  t scontrol update nodename=node4 $setting
done
for setting in exclusive=x topology=a t=x; do t scontrol update partitionname=debug $setting; done
t scontrol cancel_reboot node1
t scontrol reboot
t scontrol reboot node1
t scontrol schedloglevel 1
t scontrol gete
