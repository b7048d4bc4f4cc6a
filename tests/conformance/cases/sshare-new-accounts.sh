# Fair shares are worked out every five minutes, so those of new associations are not there yet.
manage add qos high priority=10
manage add account proj1 fairshare=3
manage add account proj2
manage add user "$USER" account=proj1,proj2
manage add user daemon account=proj1 fairshare=2
t sshare -a -P
t sshare -a -l -P
t sshare -U
sbatch -Q -A proj1 -n 2 -t 10 gate
wait_state 1 RUNNING
t sshare -A proj1 -P -o account,user,rawusage
