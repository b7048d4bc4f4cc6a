# Without a command, scontrol obeys each line as it comes, and quits without waiting for the end of stdin.
t sbatch -b now+1hour --wrap true
converse scontrol
say 'hold 1'
wait_reason 1 JobHeldAdmin
t scontrol update JobId=1 Comment=meanwhile
say ''
say 'update JobId=1 Name=renamed'
wait_until prints renamed squeue -h -j 1 -o %j
say 'show hostnames n[1-2]'
say quit
hear_out
converse scontrol
say nonsense
say 'show hostlist a1,a2'
say exit
hear_out
converse scontrol
say 'show hostnames a'
say '!!'
say 'update JobId=1 Comment=last'
wait_until prints last squeue -h -j 1 -o %k
hang_up
converse scontrol show hostnames a
hear_out
