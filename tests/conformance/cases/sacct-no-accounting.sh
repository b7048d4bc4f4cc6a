# cluster: no-accounting
# Without a database, only reading the options works.
t sacct
t sacct -j 1 -o Nonsense
t sacct --helpformat
t sacct -q nonsense
t sacct -S nonsense
t sacctmgr -n -P show user
