from fakeslurm.releases.dating import brought_by, first_seen_on

# Jobs, as the controller tells of them
ASKED_QOS_SHOWN = first_seen_on("24.11")  # while a job waits, even one that is unknown
EXCLUSIVE_APART_FROM_OVERSUBSCRIBE = brought_by("26.05")  # for jobs and partitions
COMMAND_WITHOUT_ARGUMENTS = first_seen_on("24.11")
MEMORY_PER_GPU_SHOWN = first_seen_on("24.11")  # as the job's least memory
NODE_ESTIMATE_CORRECTED = brought_by("23.02")  # for a job that was submitted held
TASK_COUNT_IS_MAXIMUM_OF_NODES = first_seen_on("26.05")  # for a job that names no number of nodes
CONTAINER_ID_SHOWN = first_seen_on("24.11")
CONTAINER_TYPE_SHOWN = first_seen_on("26.05")
ALLOCATED_LICENSES_SHOWN = brought_by("25.05")
SEGMENT_SIZE_SHOWN = brought_by("25.05")
STEP_FILES_SHOWN = brought_by("25.05")
SLUID_SHOWN = first_seen_on("26.05")  # by squeue and scontrol
SLUID_AND_RESTARTS_IN_FILE_NAMES = first_seen_on("26.05")  # %S and %r
FILE_NAMES_EXPANDED_IN_FULL = first_seen_on("26.05")  # squeue knows %u, and scontrol a batch script's letters
UNSET_FILE_NAMES_LEFT_ALONE = first_seen_on(
    "26.05"
)  # no folder before the default, and no StdErr from StdOut

# Nodes and partitions
MEMORY_ALONE_MAKES_NODE_MIXED = first_seen_on("24.11")  # as under a suspended job
GRES_USED_ONLY_OF_THE_NODE = brought_by("24.05")  # it listed every kind that the cluster has
RESUME_AFTER_TIME_SHOWN = first_seen_on("24.11")
POWER_CAPS_AND_SENSORS_GONE = first_seen_on("24.11")  # CapWatts, ExtSensors and a job's Power
EXCLUSIVE_TOPO_SHOWN = first_seen_on("24.11")
MAX_CPUS_PER_SOCKET_SHOWN = first_seen_on("24.11")
NODE_SETS_SHOWN = first_seen_on("24.11")
SUSPEND_TIME_OF_EACH_NODE = brought_by("26.05")

# scontrol show
REQUESTED_AND_ALLOCATED_TRES_SHOWN = brought_by("23.02")  # one TRES line had either
SHOWN_FILE_NAMES_TAKE_WIDTHS = brought_by("23.02")
GOVERNOR_SHOWN_WITH_FREQUENCY = first_seen_on("24.11")
JOB_FLAGS_SEPARATED = first_seen_on("24.11")  # by commas
JOB_FLAGS_AS_FIELDS = first_seen_on("26.05")  # with blanks between them, and KillOIn... spelt KillOn...
SUBMIT_LINE_SHOWN = brought_by("25.11")
NO_BLANK_AFTER_COMMENTS = brought_by("25.11")
NO_EMPTY_LINE_IN_RECORDS = first_seen_on("26.05")
MISSING_TASK_REPORTED_ON_STDERR = brought_by("26.05")
SHOW_STEP_CHECKS_IDS = first_seen_on("24.11")  # and knows steps by name, and those of an array's task
HOSTLIST_FROM_STDIN = brought_by("23.02")
NO_TOPOLOGY_IS_NO_ERROR = first_seen_on("24.11")
NAMED_TOPOLOGIES = brought_by("25.05")  # and `show topoconf`
SHOW_RESOURCES = first_seen_on("26.05")
NO_BLANK_AFTER_INVALID_ENTITY = first_seen_on("26.05")

# squeue and sinfo
OPTIONS_LIST_FIELDS_AND_STATES = first_seen_on("24.11")  # --helpformat, --helpFormat and --helpstate

# squeue
ARRAY_UNIQUE_OPTION_REMOVED = brought_by("23.02")
SELECT_JOB_INFO_REMOVED = brought_by("23.02")
EXIT_CODES_AS_CODE_AND_SIGNAL = brought_by("23.02")  # squeue printed the wait status
ONLY_JOB_STATE_OPTION = brought_by("23.11")
NOT_ME_OPTION = brought_by("24.05")
EXPAND_PATTERNS_OPTION = first_seen_on("24.11")  # without it, the default file names stay patterns
EXCLUDED_NODES_FIELD = first_seen_on("24.11")
FIELDS_AND_LETTERS_IN_ONE_TABLE = first_seen_on("24.11")  # so a % without a letter finds a field without one
VALID_STATES_IN_LOWER_CASE = first_seen_on("24.11")
ONLY_JOB_STATE_REFUSES_FILTERS = brought_by("25.05")
CRON_JOB_FIELD = brought_by("25.05")
ANY_UID_FILTERS_JOBS = brought_by("25.05")  # even the number of a user who does not exist
EXPEDITING_STATE = brought_by("25.11")
RUN_TIME_FILTERS = first_seen_on("26.05")  # --running-over and --running-under
SQUEUE_CHECKS_JOB_IDS = first_seen_on("26.05")

# sinfo
SINFO_FUTURE_OPTION = brought_by("23.02")
SINFO_SHOWS_RESERVATION = brought_by("23.02")
SINFO_FORMAT_ALL_COMPLAINS = first_seen_on("24.11")  # -O all prints every field, and calls itself invalid
DRAINING_NODE_STAYS_MIXED = first_seen_on("24.11")  # sinfo took it for allocated
SINFO_PLANNED_AND_BLOCKED = first_seen_on("24.11")  # as values of --states
PERFORMANCE_COUNTERS_GONE = first_seen_on("24.11")  # the state perfctrs, and the second "unknown"
SINFO_STATE_OPERATORS = brought_by("25.05")  # in --states, + is "and" and ~ is "not"
SINFO_STATE_TABLE_COMPLETED = first_seen_on("26.05")  # --states knows every flag of a node, and lists no "?"
