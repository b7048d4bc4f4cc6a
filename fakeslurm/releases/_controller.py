from fakeslurm.releases.dating import brought_by, first_seen_on

MULTIFACTOR_PRIORITY_BY_DEFAULT = first_seen_on("24.11")  # every job gets 1; priority/basic counted down
DEPENDENCY_ON_UNKNOWN_JOB_REFUSED = brought_by("23.02")
OUTPUT_FOLDERS_CREATED = first_seen_on("24.11")
FATAL_SIGNAL_NAMED_IN_REASON = first_seen_on("24.11")
NODE_FAILURE_EXITS_ONE = first_seen_on("24.11")
JOB_BEYOND_PARTITION_REFUSED = first_seen_on("24.11")  # it used to wait in the queue
TASKS_PER_NODE_IS_A_MAXIMUM = first_seen_on("24.11")  # every node used to get that many, beyond --ntasks
FEATURES_CHECKED_BEFORE_JOB_ID = first_seen_on("24.11")  # so a bad --constraint uses up no id
DEADLINE_MUST_HOLD_TIME_LIMIT = first_seen_on("24.11")  # at submission; it only had to lie ahead
BATCH_REFUSAL_SPELLS_CONSTRAINT = first_seen_on("24.11")  # it said --constraints
ONLY_DOWN_NODES_CALLED_UNAVAILABLE = first_seen_on("24.11")  # in the reason ReqNodeNotAvail
LATE_STEP_STATUS_RECORDED = first_seen_on("24.11")  # in DerivedExitCode, from a step that outlasts its job
TASK_DIGIT_IN_FILE_NAMES = first_seen_on("24.11")  # %b

# slurmstepd
OOM_KILL_LINE_REWORDED = brought_by("23.02")
STEPD_LINES_START_WITH_TIME = brought_by("25.05")  # and no longer with the program's name
KILL_LINE_NAMES_SIGNAL = brought_by("25.05")
