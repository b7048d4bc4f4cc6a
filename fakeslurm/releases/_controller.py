from fakeslurm.releases.dating import brought_by, first_seen_on

MULTIFACTOR_PRIORITY_BY_DEFAULT = first_seen_on("24.11")  # every job gets 1; priority/basic counted down
DEPENDENCY_ON_UNKNOWN_JOB_REFUSED = brought_by("23.02")
OUTPUT_FOLDERS_CREATED = first_seen_on("24.11")
FATAL_SIGNAL_NAMED_IN_REASON = first_seen_on("24.11")
NODE_FAILURE_EXITS_ONE = first_seen_on("24.11")
JOB_BEYOND_PARTITION_REFUSED = first_seen_on("24.11")  # it used to wait in the queue
JOB_LARGER_THAN_PARTITION_WAITS_AGAIN = first_seen_on("26.05")  # but not one that is only too long for it
ANY_JOB_WAITS_FOR_DOWN_PARTITION = first_seen_on("24.11")  # its size is not looked at
TEST_ONLY_TAKES_A_NODE_FOR_EACH_TASK = first_seen_on("26.05")  # unless the nodes are counted or named
TASKS_PER_NODE_RESERVES_CPUS_AGAIN = first_seen_on("26.05")  # for that many tasks, even beyond --ntasks
LONE_TASK_WAITS_FOR_TASKS_PER_NODE = first_seen_on("26.05")  # -n 1 --ntasks-per-node=2 never starts
TASKS_PER_NODE_IS_A_MAXIMUM = first_seen_on("24.11")  # every node used to get that many, beyond --ntasks
FEATURES_CHECKED_BEFORE_JOB_ID = first_seen_on("24.11")  # so a bad --constraint uses up no id
DEADLINE_MUST_HOLD_TIME_LIMIT = first_seen_on("24.11")  # at submission; it only had to lie ahead
BATCH_REFUSAL_SPELLS_CONSTRAINT = first_seen_on("24.11")  # it said --constraints
ONLY_DOWN_NODES_CALLED_UNAVAILABLE = first_seen_on("24.11")  # in the reason ReqNodeNotAvail
LATE_STEP_STATUS_RECORDED = first_seen_on("24.11")  # in DerivedExitCode, from a step that outlasts its job
TASK_DIGIT_IN_FILE_NAMES = first_seen_on("24.11")  # %b
MIXED_DEPENDENCY_SEPARATORS_REFUSED = first_seen_on("26.05")  # "," beside "?"
LAST_TASK_STAYS_IN_ARRAY_RECORD = first_seen_on("26.05")  # until it starts: squeue shows 7_[3], and not 7_3

# What the controller tells accounting
NEW_JOBS_RECORDED_AT_ONCE = brought_by("24.11")  # they were sent every five seconds
SPLIT_TASKS_RECORDED_ONLY_WHEN_CHANGED = first_seen_on("24.11")  # or when they start
REQUEUE_KEEPS_RECORDED_END = first_seen_on("26.05")  # a job that had ended was renamed REQUEUED

# slurmstepd
OOM_KILL_LINE_REWORDED = brought_by("23.02")
STEPD_LINES_START_WITH_TIME = brought_by("25.05")  # and no longer with the program's name
KILL_LINE_NAMES_SIGNAL = brought_by("25.05")
PROLOG_FAILURE_LEAVES_NO_OUTPUT = first_seen_on("24.11")

# How commands fail to reach a daemon
CONNECTING_LASTS_WHOLE_TIMEOUT = first_seen_on("26.05")  # they gave up on a controller a second sooner
AUTHENTICATION_FAILS_IN_PACK_MSG = first_seen_on("24.11")  # the function that the error names
OPEN_PERSIST_CONN_RENAMED = brought_by("24.05")
