# Without a command, sacctmgr answers line by line, and quits without waiting for the end of stdin.
converse sacctmgr -n -P
say 'show qos format=Name'
say ''
say 'list cluster format=Cluster'
say quit
hear_out
converse sacctmgr -P
say nonsense
say 'show account format=Account'
say exit
hear_out
converse sacctmgr
say 'show qos format=Name'
hang_up
converse sacctmgr -n -P show qos format=Name
hear_out
