# sshare names the caller's accounts; Snakemake asks it when sacctmgr fails.
t sshare -U --format Account%20 --noheader
t sshare
t sshare -l -m -p -a
t sshare -o cluster,id,partition,grptresraw,Account%3
t sshare -u nobody -P
t sshare -A ROOT,x -U -P -M fake
t sshare -A x
t sshare -o bogus
t sshare -e
