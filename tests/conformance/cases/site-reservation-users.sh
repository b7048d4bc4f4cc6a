# cluster: all-settings
# Where associations are enforced, only a user who has one can be given a reservation.
t scontrol create reservation reservationname=theirs starttime=now+1hour duration=60 nodes=n1 users=daemon
t scontrol create reservation reservationname=mine starttime=now+1hour duration=60 nodes=n1 users="$USER"
