# cluster: priorities-each-minute
manage add account tiny grptresmins=cpu=1
manage add user "$USER" account=tiny
t fate -A tiny -n 4 -t 10
patience=150
wait_done 1
t sacct -X -P -o state,exitcode
t fate -A tiny -t 10
t sshare -A tiny -U -n -P -o effectvusage,fairshare
t sacctmgr -i modify account tiny set rawusage=0
wait_state 2 RUNNING
