# cluster: by-core
create() { t scontrol create reservation "$@"; }
soon=starttime=2050-01-01T00:00:00
create
create $soon
create $soon duration=60 users=root
create $soon duration=60 nodes=cpu1
create $soon duration=xx nodes=cpu1 users=root
create $soon duration=60 nodes=cpu9 users=root
create $soon duration=60 nodes=cpu1 users=nosuch
create $soon duration=60 nodes=cpu1 accounts=nosuch
create $soon duration=60 nodes=cpu1 users=root flags=bogus
create $soon duration=60 nodes=cpu1 users=root bogus=1
create $soon endtime=2049-01-01 nodes=cpu1 users=root
create starttime=2001-01-01 duration=5 nodes=cpu1 users=root
create reservationname=one $soon duration=60 nodes=cpu[1-2] users=root
create reservationname=one $soon duration=60 nodes=cpu3 users=root
create reservationname=two $soon duration=60 nodes=cpu2 users=root
create $soon duration=infinite nodecnt=2 accounts=root
create $soon endtime=2050-01-02 nodes=ALL users=root flags=maint,ignore_jobs
create reservationname=lic starttime=2051-06-01 duration=30 licenses=matlab:2 users=root flags=license_only
create reservationname=gpus starttime=2051-07-01 duration=30 partition=gpu users=-daemon flags=weekly
create reservationname=small starttime=2051-08-01 duration=30 nodecnt=1 groups=root flags=flex,purge_comp=7
t scontrol show res
t sinfo -T
t scontrol show reservation=nope
for change in duration+=20 duration=-5 starttime=2049-01-01 endtime=2048-01-01 users+=daemon users-=root \
  groups=root nodes=cpu3 nodes+=big1 flags+=daily flags-=daily licenses=nope skip; do
  t scontrol update reservation=one $change
done
t scontrol -o show res one
t scontrol update reservation=gpus skip
t scontrol update reservation=nope duration=5
t scontrol delete reservation=one
t scontrol delete reservation=one
t sinfo -T -h
