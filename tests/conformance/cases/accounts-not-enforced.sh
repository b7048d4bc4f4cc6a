# Accounts and QOS that exist are used, and their limits are not.
manage add qos high maxwall=1 maxsubmit=1 maxtres=cpu=1 flags=denyonlimit
manage add account proj1 maxjobs=0 defaultqos=high qos=high
manage add account others
manage add user "$USER" account=proj1
t fate -A proj1 -n 2 -t 5
t fate -q high
t fate -A others
t fate -A proj1 -q normal
t squeue -S i -o '%i %a %q'
t squeue -h -A proj1 -S i -o %i
t sshare -U -n -o account
t scontrol update job 1 qos=normal
t scontrol update job 1 qos=high
