from fakeslurm.releases.dating import brought_by, first_seen_on

# Jobs, as the controller tells of them
ASKED_QOS_SHOWN = first_seen_on("24.11")  # while a job waits, even one that is unknown
EXCLUSIVE_APART_FROM_OVERSUBSCRIBE = brought_by("26.05")  # for jobs and partitions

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
NO_EMPTY_LINE_IN_RECORDS = first_seen_on("26.05")

# squeue and sinfo
OPTIONS_LIST_FIELDS_AND_STATES = first_seen_on("24.11")  # --helpformat, --helpFormat and --helpstate

# sinfo
SINFO_FUTURE_OPTION = brought_by("23.02")
SINFO_SHOWS_RESERVATION = brought_by("23.02")
SINFO_FORMAT_ALL_COMPLAINS = first_seen_on("24.11")  # -O all prints every field, and calls itself invalid
DRAINING_NODE_STAYS_MIXED = first_seen_on("24.11")  # sinfo took it for allocated
SINFO_PLANNED_AND_BLOCKED = first_seen_on("24.11")  # as values of --states
PERFORMANCE_COUNTERS_GONE = first_seen_on("24.11")  # the state perfctrs, and the second "unknown"
SINFO_STATE_OPERATORS = brought_by("25.05")  # in --states, + is "and" and ~ is "not"
SINFO_STATE_TABLE_COMPLETED = first_seen_on("26.05")  # --states knows every flag of a node, and no "?"
