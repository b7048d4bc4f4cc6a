"""What generated cases are made of. It comes from Slurm's manual, so that it can find gaps in the fake.

Fields whose value depends on the machine, its load or the passing seconds are left out. Those that hold a
timestamp or the case's folder are listed apart, since the masks recognise them only when they are not cut.
"""

# Jobs for the listings to show: 1 completed, 2 failed, 3 running on two nodes, 4 held, 5 an array that
# begins in 2050, 6 waiting for 3, and 7 cancelled. node4 is drained.
SCENE = """\
sbatch -Q -J done --comment note --wrap 'srun true'
wait_done 1
sbatch -Q -J failed -p debug -t 5 --wrap 'exit 3'
wait_done 2
sbatch -Q -J running -N 2 -n 3 --mem 1536 -t 1-2 gate
wait_gate 3
sbatch -Q -J 'a held job with a long name' -H -c 2 --mem-per-cpu 2G -t 90 --nice=5 gate
sbatch -Q -J array -a 1-4,9%2 -b 2050-01-02T03:04:05 -p debug gate
sbatch -Q -J waiting -d afterok:3 --no-requeue -x node1 gate
sbatch -Q -J cancelled -H gate
scancel 7
wait_done 7
wait_sacct 3.batch RUNNING
wait_sacct 6 PENDING
scontrol update NodeName=node4 State=DRAIN Reason=repairs
"""

# In these tables, an option is followed by the values that it may be given.
SBATCH_OPTIONS = {
    "-N": ["1", "2", "2-3", "5", "0", "x"], "-n": ["1", "3", "8", "17", "0"], "-c": ["1", "2", "4", "5"],
    "--ntasks-per-node": ["1", "2", "5"], "--mincpus": ["2", "9"], "--mem": ["0", "500", "1536M", "2g", "9G"],
    "--mem-per-cpu": ["100", "2G", "1.5G"], "-t": ["0", "10", "0:61", "1:30:00", "2-3", "1h"],
    "--time-min": ["5", "45"], "-p": ["batch", "debug", "debug,batch", "nope"], "-J": ["a", "two words", "é"],
    "-A": ["root", "Other"], "-q": ["normal", "nope"], "--comment": ["a b"], "--wckey": ["key"],
    "-o": ["out", "%x-%j.out", "/dev/null"], "-e": ["err-%4j"], "-i": ["in"], "-D": ["/tmp", "sub"],
    "-a": ["1-3", "0-20:2%3", "5,1", "3-1"], "-b": ["2050-01-02", "01/02/50 10:30", "soon"],
    "--deadline": ["2051-01-01"], "-d": ["singleton", "afterok:999", "never"], "--nice=": ["0", "100"],
    "-w": ["node2", "node[3-4]", "node9"], "-x": ["node1", "node[1-4]"], "-C": ["ib"], "--gres": ["gpu:1"],
    "--signal": ["USR1@30", "B:TERM", "SEGV"], "--mail-type": ["END", "ALL", "x"], "--mail-user": ["someone"],
    "-m": ["block", "cyclic", "plane=2"], "--open-mode": ["append", "x"], "--export": ["NONE", "ALL,A=1"],
    "--tmp": ["0", "1G"], "--threads-per-core": ["1", "2"], "--ntasks-per-core": ["1"], "-L": ["nope"],
    "--exclusive": [], "--oversubscribe": [], "-O": [], "--contiguous": [], "--requeue": [], "-k": [],
    "--no-requeue": [], "--parsable": [], "--spread-job": [], "--use-min-nodes": [], "--mem-": [], "-Q": [],
}  # fmt: skip

SQUEUE_OPTIONS = {
    "-t": ["all", "PD", "r,cd", "FAILED", "x"], "-j": ["3", "4,6", "5_2", "5", "99"],
    "-u": ["root", "daemon"], "-p": ["debug", "batch,debug"], "-n": ["array", "running,waiting"],
    "-w": ["node1", "node[3-4]"], "-S": ["i", "-i", "j,i", "P,-i", "t,i", "-l,i"], "-A": ["root", "x"],
    "-q": ["normal"], "-h": [], "-r": [], "-a": [], "--me": [], "--noconvert": [],
}  # fmt: skip
SQUEUE_LETTERS = "aAbcCdDEfFgGhHiIjJkKlmnNOPqrRtTuUvwWxXz"
SQUEUE_UNCUT_LETTERS = "VZo"
SQUEUE_FIELDS = [
    "Account", "AdminComment", "ArrayJobID", "ArrayTaskID", "BatchFlag", "BatchHost", "Cluster", "Comment",
    "Contiguous", "Cores", "CPUsPerTask", "cpus-per-task", "Deadline", "Dependency", "DerivedEC", "exit_code",
    "Feature", "GroupID", "GroupName", "JobArrayID", "JobID", "Licenses", "MaxCPUs", "MaxNodes", "MinCpus",
    "MinMemory", "MinTime", "MinTmpDisk", "Name", "Nice", "NodeList", "NTPerCore", "NTPerNode", "NumCPUs",
    "NumNodes", "NumTasks", "OverSubscribe", "Partition", "QOS", "Reason", "ReasonList", "Reboot", "ReqNodes",
    "Requeue", "Reservation", "RestartCnt", "sct", "Sockets", "State", "StateCompact", "Threads", "TimeLimit",
    "tres-alloc", "tres-per-job", "tres-per-node", "UserID", "UserName", "WCKey",
]  # fmt: skip
# Drawn only on the release named, since the others would refuse most trials that had one.
SQUEUE_RELEASE_FIELDS = {"26.05": ["ContainerType", "CronJob", "Exclusive", "LicensesAlloc", "SegmentSize"]}
SQUEUE_UNCUT_FIELDS = ["Command", "StdErr", "StdIn", "StdOut", "SubmitTime", "WorkDir"]

SACCT_OPTIONS = {
    "-j": ["1", "2,3", "1.0", "3.batch", "5", "5_2", "4,6,7", "99"], "-u": ["root", "daemon"],
    "-r": ["debug"], "-s": ["R", "PD", "cd,f", "CA"], "--name": ["done", "failed,array"], "-N": ["node2"],
    "-A": ["root"], "-S": ["now-1hour", "2020-01-01"], "-E": ["now"], "--units": ["K", "M", "G"],
    "--delimiter": [";", ", "], "-i": ["2", "1-2"], "-X": [], "-n": [], "-P": [], "-p": [], "-D": [],
    "-a": [], "--noconvert": [],
}  # fmt: skip
SACCT_FIELDS = [
    "Account", "AdminComment", "AllocCPUS", "AllocNodes", "AllocTRES", "Cluster", "Comment", "Constraints",
    "DerivedExitCode", "ExitCode", "GID", "Group", "JobID", "JobIDRaw", "JobName", "Layout", "NCPUS",
    "NNodes", "NodeList", "NTasks", "Partition", "QOS", "QOSRAW", "Reason", "ReqCPUS", "ReqMem", "ReqNodes",
    "ReqTRES", "Reservation", "State", "Suspended", "SystemComment", "Timelimit", "TimelimitRaw", "UID",
    "User", "WCKey",
]  # fmt: skip
SACCT_RELEASE_FIELDS = {"26.05": ["Exclusive", "OverSubscribe", "ReqReservation", "SegmentSize"]}
SACCT_UNCUT_FIELDS = ["Eligible", "End", "Start", "Submit", "SubmitLine", "WorkDir"]

SINFO_OPTIONS = {
    "-p": ["debug", "batch,debug", "nope"], "-n": ["node1", "node[2-4]"],
    "-t": ["idle", "mix,drain", "alloc"], "-S": ["P", "-N", "t,P", "#P"], "-N": [], "-h": [], "-e": [],
    "-a": [], "-s": [], "-r": [], "-d": [], "--noconvert": [],
}  # fmt: skip
SINFO_LETTERS = "aAbBcCdDEfFgGhIlLmMNpPrRsStTwXYzZ"
SINFO_FIELDS = [
    "AllocMem", "Available", "Cores", "CPUs", "CPUsState", "DefaultTime", "Disk", "Features", "features_act",
    "Gres", "GresUsed", "Groups", "MaxCPUsPerNode", "Memory", "NodeAI", "NodeAIOT", "NodeList", "Nodes",
    "OverSubscribe", "Partition", "PartitionName", "PreemptMode", "PriorityJobFactor", "PriorityTier",
    "Reason", "Root", "Size", "SocketCoreThread", "Sockets", "StateCompact", "StateComplete", "StateLong",
    "Threads", "Time", "Weight",
]  # fmt: skip

# For `scontrol update`, each time on a new held job.
SCONTROL_JOB_CHANGES = {
    "TimeLimit": ["5", "1-0", "+10", "-5", "UNLIMITED", "x"], "TimeMin": ["2", "99"], "Comment": ["a"],
    "JobName": ["other"], "Name": ["other"], "Partition": ["debug", "nope"], "NumNodes": ["2", "1-3", "9"],
    "NumCPUs": ["3"], "NumTasks": ["2"], "CPUsPerTask": ["2"], "MinCPUsNode": ["2"], "Nice": ["7"],
    "MinMemoryNode": ["500", "1G"], "MinMemoryCPU": ["200"], "Requeue": ["0", "1"], "Account": ["other"],
    "StartTime": ["2050-01-02"], "Dependency": ["singleton", "afterok:999"], "ExcNodeList": ["node1"],
    "ReqNodeList": ["node[2-3]"], "StdOut": ["/tmp/out"], "Contiguous": ["yes"], "QOS": ["normal", "nope"],
    "OverSubscribe": ["yes"], "AdminComment": ["b"], "Features": ["ib"], "Bogus": ["1"],
}  # fmt: skip
SCONTROL_QUERIES = {
    "hostnames": ["node[1-3],n[08-10]", "a[1-2]b[3-4]", "n[3-1]"], "hostlist": ["n3,n1,n2,m01,m02"],
    "hostlistsorted": ["n10,n9,n1,a"], "partition": ["debug", "batch", "nope"], "job": ["999"],
    "node": ["nope"],
}  # fmt: skip
