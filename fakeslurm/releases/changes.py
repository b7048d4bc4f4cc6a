"""Every difference between releases that fakeslurm knows. A name says how things are after the change.

`brought_by` has a source in Slurm's release notes or history. Otherwise all that we know is on which of the
recorded releases a change was `first_seen_on`.
"""

from fakeslurm.releases.dating import brought_by, first_seen_on

# Slurm's small languages
LONG_TIME_FORMATS = first_seen_on("24.11")  # what SLURM_TIME_FORMAT gives may pass 31 bytes
MORE_SIGNAL_NAMES = first_seen_on("24.11")
STRICT_DEPENDENCY_IDS = first_seen_on("24.11")
HOSTLIST_SUFFIXES = first_seen_on("24.11")  # text may follow the last bracket
ELEVENSES = first_seen_on("24.11")  # as a time of day

# All commands
TIME_FORMAT_ERROR_REPEATED = first_seen_on("24.11")  # for each time that is printed
UNKNOWN_ID_SHOWN_AS_NUMBER = first_seen_on("24.11")  # a user or group without a name was "nobody"
NOBODY_IS_NO_USER = first_seen_on("26.05")  # by name; the number still is one
AUTOCOMPLETE_OPTION = first_seen_on("24.11")
UNKNOWN_CLUSTER_IS_FATAL = first_seen_on("24.11")
JSON_ON_MORE_COMMANDS = first_seen_on("24.11")  # --json and --yaml on scontrol, sacctmgr and sshare
SLUIDS_AS_JOB_IDS = brought_by("26.05")

# JSON documents, in every API version of a release
DOCUMENTS_HOLD_WHOLE_COMMAND = first_seen_on("26.05")  # `meta.command` lacked the last word, or more
CONFIGURATION_DOCUMENTS = first_seen_on("26.05")  # `show config` printed text even with --json
LICENSES_DOCUMENT_UNSORTED = first_seen_on("26.05")
UNPLACED_JOBS_NODE_IS_NONE = first_seen_on("26.05")  # for %N in accounting's file names; it was (null)
SLURM_JSON_VARIABLE = first_seen_on("26.05")
NODES_WEIGHTED_TRES_IS_ZERO = first_seen_on("26.05")
ONLY_USERS_ASSOCIATIONS_ARE_DEFAULT = first_seen_on("26.05")  # those of accounts below root were too
STATISTICS_IN_ONE_PART = first_seen_on("26.05")  # `parts_packed` is 0

# The controller
MULTIFACTOR_PRIORITY_BY_DEFAULT = first_seen_on("24.11")  # every job gets 1; priority/basic counted down
NODES_SHARED_BY_DEFAULT = first_seen_on("24.11")  # without a SelectType, it was select/linear
PARTITIONS_ALLOW_ACCOUNT_TREES = first_seen_on("24.11")  # and only where associations are enforced
WRONG_GROUP_IS_A_PARTITION_LIMIT = first_seen_on("24.11")  # it was refused, whatever EnforcePartLimits said
MIN_NODES_ENFORCED_ON_ANY_JOB = first_seen_on("24.11")  # also on one that does not count its nodes
CPUS_FOR_MEMORY_GO_TO_TASKS = first_seen_on("24.11")  # those that MaxMemPerCPU adds for --mem
DEFAULT_CPUS_PER_GPU_CAP_TASKS = first_seen_on("24.11")  # more tasks than that are refused
DEFAULT_MEMORY_PER_GPU_REQUESTED = first_seen_on("26.05")  # ReqTRES had the default for CPUs or nodes
FULL_TABLE_NAMES_MAX_JOB_COUNT = first_seen_on("26.05")
MAX_JOB_COUNT_MAY_BE_REACHED = first_seen_on("26.05")  # the table used to hold one less
REQUEUE_EXIT_HEEDS_NO_REQUEUE = first_seen_on("24.11")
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
RESIZE_RECOUNTS_TASKS = first_seen_on("24.11")  # from --ntasks-per-node, which a running job cannot have
FEATURES_CHECKED_BEFORE_JOB_ID = first_seen_on("24.11")  # so a bad --constraint uses up no id
DEADLINE_MUST_HOLD_TIME_LIMIT = first_seen_on("24.11")  # at submission; it only had to lie ahead
BATCH_REFUSAL_SPELLS_CONSTRAINT = first_seen_on("24.11")  # it said --constraints
ONLY_DOWN_NODES_CALLED_UNAVAILABLE = first_seen_on("24.11")  # in the reason ReqNodeNotAvail
LATE_STEP_STATUS_RECORDED = first_seen_on("24.11")  # in DerivedExitCode, from a step that outlasts its job
TASK_DIGIT_IN_FILE_NAMES = first_seen_on("24.11")  # %b
MIXED_DEPENDENCY_SEPARATORS_REFUSED = first_seen_on("26.05")  # "," beside "?"
LAST_TASK_STAYS_IN_ARRAY_RECORD = first_seen_on("26.05")  # until it starts: squeue shows 7_[3], and not 7_3

# Hardware, licences and reservations
MIXED_NODES_PLANNED = first_seen_on("24.11")  # only idle ones were
EMPTY_LICENSES_MEAN_NONE = first_seen_on("24.11")
JOB_GPUS_FILL_NODES = first_seen_on("24.11")  # over a given count of nodes; they were dealt evenly
TASKS_FOLLOW_JOB_GPUS = first_seen_on("24.11")  # in the same proportions over the nodes
TIME_MIN_GROWS_UP_TO_RESERVATION = first_seen_on("26.05")  # it stayed the job's limit
CPUS_FOR_OFFERED_GPUS = first_seen_on("24.11")  # --cpus-per-gpu counts those that a node could have given
TASKS_PER_GPU_ALLOWS_TRES_PER_TASK = first_seen_on("26.05")
TRES_NUMBERED_BY_NAME = first_seen_on("24.11")  # they went by slurm.conf
LICENSES_VARIABLE = first_seen_on("24.11")
TASKS_PER_NODE_PACKS_CORES = first_seen_on("24.11")  # they were dealt over the sockets
STEP_HEEDS_TASKS_PER_CORE = first_seen_on("24.11")
ENFORCED_BINDING_TAKES_SOCKETS = first_seen_on("24.11")
LICENSE_COUNT_AFTER_EQUALS = first_seen_on("24.11")  # matlab=2
LICENSE_COUNT_NEEDS_DIGITS = first_seen_on("26.05")  # "matlab:" asked for none
CHOICE_OF_LICENSES = brought_by("25.05")  # matlab|octave
UNKNOWN_LICENSE_REPORTED = first_seen_on("26.05")
LICENSE_WAIT_IS_LOW_PRIORITY = first_seen_on("24.11")  # under --immediate; it was a dependency
ADMINISTRATOR_ENTERS_ANY_RESERVATION = first_seen_on("24.11")
RESERVATIONS_PLACED_LIKE_JOBS = first_seen_on("24.11")  # by weight, in full, and clear of every recurrence
RESERVATION_FLAGS_CHECKED = first_seen_on("24.11")
RESERVATION_COMMENTS = first_seen_on("24.11")
USERS_MAY_DELETE_RESERVATIONS = first_seen_on("24.11")
UNKNOWN_RESERVATION_USER_UNEXPLAINED = first_seen_on("26.05")
RESERVATIONS_FOR_PARTITIONS_AND_QOS = first_seen_on("26.05")

# What the controller tells accounting
NEW_JOBS_RECORDED_AT_ONCE = brought_by("24.11")  # they were sent every five seconds
SPLIT_TASKS_RECORDED_ONLY_WHEN_CHANGED = first_seen_on("24.11")  # or when they start
REQUEUE_KEEPS_RECORDED_END = first_seen_on("26.05")  # a job that had ended was renamed REQUEUED
RESIZED_JOB_STARTS_ANEW = first_seen_on("24.11")  # in accounting
STEPS_END_AFTER_RESIZE = first_seen_on("26.05")  # accounting lost the ends of those that had begun before

# slurmstepd
OOM_KILL_LINE_REWORDED = brought_by("23.02")
STEPD_LINES_START_WITH_TIME = brought_by("25.05")  # and no longer with the program's name
KILL_LINE_NAMES_SIGNAL = brought_by("25.05")
PROLOG_FAILURE_LEAVES_NO_OUTPUT = first_seen_on("24.11")

# How commands fail to reach a daemon
CONNECTING_LASTS_WHOLE_TIMEOUT = first_seen_on("26.05")  # they gave up on a controller a second sooner
AUTHENTICATION_FAILS_IN_PACK_MSG = first_seen_on("24.11")  # the function that the error names
OPEN_PERSIST_CONN_RENAMED = brought_by("24.05")

# Options of sbatch and srun
CPUS_PER_GPU_COUNTED = first_seen_on("24.11")  # in a waiting job's size, and in a step's
EXCLUSIVE_CONFLICTS_WITH_OVERSUBSCRIBE = first_seen_on("24.11")  # the later one used to win
WARNINGS_IN_LOWER_CASE = first_seen_on("24.11")
NODE_COUNT_LISTS = first_seen_on("24.11")  # --nodes=1,2,4
HUGE_NODE_COUNTS_REFUSED = first_seen_on("24.11")  # they used to wrap around
EXCLUSIVE_TOPO = first_seen_on("24.11")
FREQUENCY_RANGE_NEEDS_GOVERNOR = first_seen_on("24.11")
USERSPACE_GOVERNOR_TAKES_NO_RANGE = first_seen_on("24.11")
TRES_OPTIONS = first_seen_on("24.11")  # --tres-bind and --tres-per-task, which take over from the GPU options
GRES_FLAGS_LIST = first_seen_on("24.11")  # several at once, and those for shared GRES
CONTAINER_ID_OPTION = first_seen_on("24.11")
EXTRA_OPTION = first_seen_on("24.11")
OOM_KILL_STEP_OPTION = first_seen_on("24.11")
STEP_MANAGER = first_seen_on("24.11")
SEGMENT_OPTION = first_seen_on("24.11")
POWER_OPTION_REMOVED = first_seen_on("24.11")
BAD_NODE_LIST_IS_FATAL = first_seen_on("24.11")  # it used to be left to the controller
ARBITRARY_LIST_KEPT = first_seen_on("24.11")  # with its order and its repeats
NODES_FOLLOW_FROM_TASKS = first_seen_on("24.11")  # from --ntasks and --ntasks-per-node
GRES_SPELT_AS_TRES = first_seen_on("24.11")  # gres/gpu:2 or gres/gpu=2, where it was gres:gpu:2
CPUS_PER_GPU_NEEDS_GPUS = first_seen_on("24.11")
CPUS_PER_GPU_CONFLICT_IS_FATAL = first_seen_on("24.11")  # with --cpus-per-task; a job's variable gives way
GPUS_PER_TASK_NEEDS_NODES = first_seen_on("24.11")  # beside --ntasks-per-node
TASKS_PER_CORE_CHECKED = first_seen_on("24.11")  # against --threads-per-core
HINT_NOTICE_SPELT_RIGHT = first_seen_on("24.11")
NODE_LIST_MAY_EXCEED_NODES = first_seen_on("24.11")  # --nodelist may name more than --nodes allows
SBATCH_LOADS_NO_SELECT_PLUGIN = first_seen_on("24.11")  # so -v lists none
DIRECTIVES_ESCAPE_BLANKS = first_seen_on("24.11")
EXPORT_NIL = first_seen_on("24.11")
CONTAINER_TYPE_OPTION = first_seen_on("26.05")
SEGMENT_PLACEMENT_OPTIONS = first_seen_on("26.05")  # --consolidate-segments and --spread-segments
MEM_UPDATE_OPTION = brought_by("26.05")
RESOURCES_OPTION = first_seen_on("26.05")
MEM_BIND_SORT_REMOVED = first_seen_on("26.05")
EXCLUSIVE_ALLOCATION = first_seen_on("26.05")  # whole nodes, without --exact for the step
LATER_MAIL_TYPE_WINS = brought_by("25.05")  # they used to add up
EMPTY_PARTITION_MEANS_DEFAULT = first_seen_on("26.05")
GPUS_PER_TASK_TAKES_SEVERAL_TYPES = brought_by("25.05")  # only the first used to count
GPUS_PER_NODE_CONFLICTS_WITH_GRES = first_seen_on("26.05")
SEGMENT_SIZE_CHECKED = first_seen_on("26.05")
HINT_YIELDS_TO_SOCKET_OPTIONS = first_seen_on("26.05")  # --cores-per-socket and --sockets-per-node
SEGMENT_SIZE_VARIABLES = brought_by("25.05")
TEST_ONLY_LINE_REWORDED = first_seen_on("26.05")  # it names the cluster, and has a stray "a"
EXTERNAL_JOBS = first_seen_on("26.05")
GET_USER_ENV_TAKES_NO_VALUE = first_seen_on("26.05")
EXPEDITED_REQUEUE = first_seen_on("26.05")  # --requeue=expedite; SBATCH_REQUEUE=1 is now a bad value
SBATCH_EXPORTS_NETWORK = brought_by("25.05")
EXPORT_FILE_NEEDS_EXPORT = first_seen_on("26.05")  # alone, it passes nothing on

# srun
FAILED_LAUNCH_EXITS_ONE = first_seen_on("24.11")
READY_NODES_ANNOUNCED = first_seen_on("24.11")  # under -v
TERMINATION_TOLD_BEFORE_REVOCATION = first_seen_on("24.11")
BUSY_STEP_WAITS_SILENTLY = first_seen_on("24.11")
CREATED_STEP_NAMED = first_seen_on("24.11")
TOPOLOGY_PLUGIN_ROUTES = first_seen_on("24.11")  # there is no route plugin any more
LAUNCH_PLUGIN_BUILT_IN = first_seen_on("24.11")
CPU_BINDING_IGNORED_SILENTLY = first_seen_on("24.11")  # on a cluster that cannot bind
PMIX_V5 = first_seen_on("24.11")  # in the builds that were recorded
SRUN_INHERITS_CPUS_PER_TASK = first_seen_on("24.11")  # sbatch always set the variable
EXTERNAL_LAUNCHER = first_seen_on("24.11")  # the option, and the variables that have MPI launchers use it
SRUN_UID_AND_GID_REMOVED = first_seen_on("24.11")
JOBID_TAKES_ARRAY_TASK = first_seen_on("24.11")
PTY_TAKES_DESCRIPTOR = first_seen_on("24.11")
TREEWIDTH_OPTION = first_seen_on("24.11")
IGNORED_WHOLE_ANNOUNCED = first_seen_on("24.11")
CPUS_PER_TASK_IMPLIES_BLOCK = first_seen_on("24.11")  # as the distribution, when no count of tasks is given
TYPED_NODES_RECOUNT_TASKS = first_seen_on("24.11")  # beside --ntasks-per-node, against the job's SLURM_NTASKS
GPUS_OVERRULE_INHERITED_GPUS_PER_NODE = first_seen_on("24.11")
STEP_GRES_LEFT_TO_CONTROLLER = first_seen_on("24.11")
STEP_TASKS_PER_NODE_IS_A_MAXIMUM = first_seen_on("24.11")
SRUN_EXPORTS_GPU_OPTIONS = first_seen_on("24.11")
SRUN_EXPORTS_GROUP = first_seen_on("24.11")
SRUN_EXPORTS_MEMORY = first_seen_on("24.11")
PACK_GROUP_VARIABLE_REMOVED = first_seen_on("24.11")
SLURMD_DEBUG_REWORKED = first_seen_on("24.11")  # tasks get the variable, and the highest level has a name
PMIX_NOT_BUILT = first_seen_on("26.05")  # in the build that was recorded
PLUGIN_SEARCH_IS_SILENT = first_seen_on("26.05")  # when --mpi names none
SRUN_CHECKS_JOB_ID = first_seen_on("26.05")  # the value of --jobid
ASYNC_STEPS = brought_by("26.05")
IGNORE_SIGNALS_OPTION = first_seen_on("26.05")
WAIT_FOR_CHILDREN_OPTION = brought_by("25.05")
RANK_BINDING_OBSOLETE = first_seen_on("24.11")
PARTITION_TIME_LIMIT_WAITS_SILENTLY = first_seen_on("24.11")
NEW_JOB_ANNOUNCED = first_seen_on("26.05")  # under -v
TOPOLOGY_PLUGIN_LOADS_SILENTLY = first_seen_on("26.05")
EVERY_STEP_GETS_GROUP = first_seen_on("26.05")  # SLURM_JOB_GROUP
LONE_TASK_BOUND_TO_GPUS = first_seen_on("26.05")
STEP_OUTSIDE_ARRAY_IS_TASK_ZERO = first_seen_on("26.05")  # for %a and %b in the names of its files
LARGE_MULTI_PROG_FILES = brought_by("25.05")  # beyond 60 kB

# salloc
SALLOC_RUNS_ONLY_AS_CALLER = first_seen_on("24.11")  # it had --uid, --gid and --get-user-env
SALLOC_NAMES_ITS_COMMAND = first_seen_on("24.11")  # to the controller
SIGNALLED_SALLOC_FAILS_JOB = first_seen_on("24.11")  # it cancelled it
SALLOC_OUTWAITS_HANGUP = first_seen_on("26.05")  # it left at once, and its job had completed
SALLOC_AWAITS_PROLOG_SILENTLY = first_seen_on("26.05")
SALLOC_HEARS_OF_RAISED_CPUS = first_seen_on("26.05")  # those that MaxMemPerCPU adds to each task
SALLOC_TAKES_BATCH_SIGNAL = first_seen_on("26.05")  # B: in --signal
MESSAGES_SAY_JOB_ID = first_seen_on("26.05")  # "JobId=7" for "job 7", in salloc and sstat

# Heterogeneous jobs
PACKJOB_CALLED_DEPRECATED = first_seen_on("24.11")  # it was "being deprecated"
ONLY_LEADER_NEEDS_TASK_COUNT = first_seen_on(
    "24.11"
)  # --ntasks-per-node gave each component its SLURM_NTASKS
COMPONENTS_KEEP_SCRIPT = first_seen_on("24.11")  # all but the first had a stand-in
HET_GROUP_NEEDS_JOB = first_seen_on("26.05")
STEP_PARTS_LISTED_WITHOUT_NUMBER = first_seen_on("26.05")  # squeue and sstat said 7.0+1

# sdiag, sstat and seff
SDIAG_TELLS_OF_RPC_QUEUE = first_seen_on("24.11")
SDIAG_TELLS_WHY_PASSES_END = first_seen_on("24.11")
SDIAG_NO_TRUNC_OPTION = first_seen_on("26.05")
SSTAT_SKIPS_JOB_ZERO = first_seen_on("24.11")
SSTAT_TRES_AND_SLUID = first_seen_on("26.05")  # as fields
SEFF_READS_ALLOCATED_MEMORY = first_seen_on("24.11")  # and no longer calls the memory used an estimate

# Steps, and the variables of a job
TASK_EPILOG_REWORKED = first_seen_on("24.11")  # its path may be relative, and its status is an exit code
PROLOG_PATH_ERROR_HAS_ARTICLE = first_seen_on("24.11")
KILL_LINE_NAMES_TASK_FAILURE = brought_by("25.05")  # under --kill-on-bad-exit
UNKNOWN_STEP_FEATURE_REFUSED = first_seen_on("24.11")
STEPS_TAKE_NODES_IN_TURN = first_seen_on("24.11")
ANY_FAILED_TASK_FAILS_STEP = first_seen_on("24.11")
WORKING_CLUSTER_VARIABLE_REMOVED = first_seen_on("24.11")
JOB_TIME_VARIABLES = first_seen_on("24.11")
NODE_ALIASES_VARIABLE_REMOVED = first_seen_on("24.11")
NODE_SETS_JOB_NAME = first_seen_on("24.11")  # in the environment, even if sbatch had no name to pass on
SLUID_VARIABLE = first_seen_on("26.05")
SHARING_VARIABLES = first_seen_on("26.05")  # SLURM_JOB_EXCLUSIVE and SLURM_JOB_OVERSUBSCRIBE
BATCH_STEP_ID_VARIABLES = first_seen_on("26.05")
ARBITRARY_JOB_GETS_TASKS_PER_NODE = first_seen_on("26.05")
STEP_WAITS_FOR_CPUS_PER_TASK = first_seen_on("24.11")  # that its job's nodes do not have
STEP_WAITS_FOR_MEMORY = first_seen_on("26.05")  # that its job does not have, unless both count by node
STEP_TURNS_WRAP_AROUND = first_seen_on("26.05")  # and nodes that a step names take no turn
INHERITED_TRES_PER_TASK_KEPT = first_seen_on("26.05")  # by a job that does not count its own CPUs per task
SPREAD_JOB_DEALS_TASKS = brought_by("25.05")  # evenly over its nodes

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
UNSET_FILE_NAMES_LEFT_ALONE = first_seen_on("26.05")  # no folder, and no StdErr from StdOut

# Nodes and partitions
MEMORY_ALONE_MAKES_NODE_MIXED = first_seen_on("24.11")  # as under a suspended job
GRES_USED_ONLY_OF_THE_NODE = brought_by("24.05")  # it listed every kind that the cluster has
RESUME_AFTER_TIME_SHOWN = first_seen_on("24.11")
POWER_CAPS_AND_SENSORS_GONE = first_seen_on("24.11")  # CapWatts, ExtSensors and a job's Power
EXCLUSIVE_TOPO_SHOWN = first_seen_on("24.11")
MAX_CPUS_PER_SOCKET_SHOWN = first_seen_on("24.11")
ALL_SHOWN_AS_NODE_SET = first_seen_on("24.11")  # for a partition with Nodes=ALL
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

# scancel
SCANCEL_CRON_OPTION = first_seen_on("24.11")
SCANCEL_FILTERS_IN_CONTROLLER = first_seen_on("24.11")  # with --ctld, in one request
SCANCEL_ONE_WAITING_TASK = first_seen_on("24.11")  # with a filter, one waiting task used to stand for all
SCANCEL_ASKS_ON_AFTER_A_NO = first_seen_on("24.11")  # a slip: it goes on to jobs that were not named
SCANCEL_ADMIN_COMMENT = first_seen_on("26.05")

# scontrol
SCONTROL_GETADDRS = first_seen_on("24.11")
SCONTROL_LISTS_LOCAL_JOBS = first_seen_on("24.11")  # listjobs and liststeps
SCONTROL_POWER = first_seen_on("24.11")
SCONTROL_GETENT = first_seen_on("26.05")
TOKEN_ERROR_EXPLAINED = first_seen_on("24.11")
TOKEN_LIFESPAN_CHECKED = first_seen_on("24.11")
UPDATE_ERRORS_REPORTED_ONCE = first_seen_on("24.11")
UPDATE_SIGNS_PARSED = first_seen_on("24.11")  # KEY+=VALUE works for Nodes, and is refused where it cannot
UPDATE_NODE_COUNT_AS_SBATCH_DOES = first_seen_on("24.11")  # a single number is the maximum too
UPDATE_LISTS_ONLY_REFUSED_TASKS = first_seen_on("24.11")
UPDATE_STDIN_AND_STDERR = first_seen_on("24.11")
UPDATE_EXTRA = first_seen_on("24.11")
NODE_INSTANCES = first_seen_on("24.11")
NODE_RESUME_AFTER = first_seen_on("24.11")
POWER_DOWN_ON_IDLE = first_seen_on("24.11")
UPDATE_MCS_LABEL = first_seen_on("26.05")
UPDATE_TOPOLOGY = first_seen_on("26.05")  # of a node or a partition
THROTTLE_SET_ONLY_BY_ARRAY_ID = first_seen_on("24.11")
NO_STEP_FROM_UNLIMITED_TIME = first_seen_on("24.11")  # TimeLimit+= and -=
NODE_WEIGHT_MUST_BE_A_NUMBER = first_seen_on("24.11")
NODE_STATE_ERRORS_TOLD_APART = first_seen_on("26.05")
FRONT_END_NODES_REMOVED = first_seen_on("26.05")
TASK_LISTS_IN_BRACKETS = first_seen_on("26.05")  # in what scontrol says of refused tasks
NO_BLANK_BEFORE_REASON = first_seen_on("26.05")  # in some of scontrol's errors
REBOOT_USAGE_LACKS_NEWLINE = first_seen_on("26.05")
SCRIPT_JOB_ID_CHECKED = first_seen_on("26.05")  # by `scontrol write batch_script`

# scontrol show config
ABSENT_PLUGINS_SHOWN_AS_NULL = first_seen_on("24.11")  # they were KIND/none
CONFIG_BOOLEANS_IN_LOWER_CASE = first_seen_on("24.11")
UNSET_PROLOGS_NOT_SHOWN = first_seen_on("24.11")
CERTIFICATE_MANAGER = first_seen_on("24.11")
DATA_PARSER_SETTINGS = first_seen_on("24.11")
HASH_PLUGIN = first_seen_on("24.11")
TLS_PLUGIN = first_seen_on("24.11")
JOB_COMPLETION_SETTINGS_REVISED = first_seen_on("24.11")
MAX_BATCH_REQUEUE = first_seen_on("24.11")
PREEMPT_PARAMETERS = first_seen_on("24.11")
SUSPEND_EXCLUDED_STATES = first_seen_on("24.11")
NO_DEFAULT_GPU_FREQUENCY = first_seen_on("24.11")
NARROWER_MESSAGE_TREE = first_seen_on("24.11")
DEFAULT_TOPOLOGY_PLUGIN = first_seen_on("24.11")
JOB_CREDENTIAL_KEYS_REMOVED = first_seen_on("24.11")
LESSER_PLUGIN_KINDS_REMOVED = first_seen_on("24.11")  # such as core_spec, launch and route
FLAT_TOPOLOGY_PLUGIN = first_seen_on("26.05")
CERTIFICATE_GENERATOR = first_seen_on("26.05")
HTTP_IN_DAEMONS = first_seen_on("26.05")
METRICS_PLUGIN = first_seen_on("26.05")
NAMESPACE_PLUGIN = first_seen_on("26.05")  # in place of the job container's
CLI_FILTER_PARAMETERS = first_seen_on("26.05")
HEALTH_CHECK_TIMEOUT = first_seen_on("26.05")
JOB_COMPLETION_PASSWORD_SHOWN = first_seen_on("26.05")
LICENSE_PARAMETERS = first_seen_on("26.05")
STORAGE_USER_REMOVED = first_seen_on("26.05")
GET_ENV_TIMEOUT_REMOVED = first_seen_on("26.05")
GPU_USAGE_TRACKED = first_seen_on("24.11")  # as the TRES gres/gpumem and gres/gpuutil

# sacct
SACCT_ARRAY_OPTION = first_seen_on("24.11")
SACCT_LISTS_STATES_AND_REASONS = first_seen_on("24.11")  # --helpstate and --helpreason
SACCT_STEP_FILE_NAMES = first_seen_on("26.05")
SACCT_FILE_NAMES = first_seen_on("24.11")  # StdIn, StdOut, StdErr and --expand-patterns
SACCT_PLANNED_FIELDS = brought_by("23.02")  # they were called Reserved
SACCT_EXTRA_FIELD = first_seen_on("24.11")
SACCT_FAILED_NODE_FIELD = first_seen_on("24.11")
SACCT_LICENSES_FIELD = first_seen_on("24.11")
SACCT_REQUESTED_QOS_FIELD = first_seen_on("24.11")
SACCT_RESTARTS_FIELD = first_seen_on("24.11")
SLUIDS = first_seen_on("24.11")  # the database's index is made of the cluster, the time and a counter
SACCT_HIDES_PLUGIN_LOADING = first_seen_on("24.11")  # under --verbose
SACCT_SCRIPT_HEADING_IS_A_HEADER = first_seen_on("24.11")  # --noheader drops it, and no blank line follows
SACCT_CHECKS_FILTERS = first_seen_on("24.11")  # a bad association or node list is an error, and not a miss
START_RECEIVED_SPELT_RIGHT = first_seen_on("24.11")
NO_ALLOCATED_CPUS_BEFORE_START = first_seen_on("24.11")  # it showed those that were asked for
LONG_DATES_HATCHED_OUT = first_seen_on("24.11")  # in tables; they were cut, even between delimiters
SACCT_STEP_TIME_LIMITS = brought_by("25.05")
SACCT_KEEPS_HIGH_EXIT_CODES = brought_by("25.11")  # it took 128 off, as if a shell had reported a signal
SACCT_SHARING_FIELDS = first_seen_on("26.05")  # Exclusive and OverSubscribe
SACCT_ORIGINAL_SLUID_FIELD = first_seen_on("26.05")
SACCT_REQUESTED_RESERVATION_FIELD = first_seen_on("26.05")
SACCT_SEGMENT_SIZE_FIELD = first_seen_on("26.05")
SACCT_DEFAULT_OUTPUT_IS_RELATIVE = first_seen_on("26.05")
SACCT_HELP_NEEDS_NO_DATABASE = first_seen_on("26.05")
SACCT_CHECKS_JOB_IDS = first_seen_on("26.05")  # it read them as atoi does
REASON_NAMES_REVISED = first_seen_on("26.05")

# sacctmgr
SACCTMGR_PING = first_seen_on("24.11")
SACCTMGR_INSTANCES = first_seen_on("24.11")
SACCTMGR_BLANK_WHERE_NOT_APPLICABLE = first_seen_on("24.11")  # a field showed its kind's zero
ASSOCIATION_LINEAGE = first_seen_on("24.11")  # in place of the nested set's LFT and RGT
ASSOCIATION_COMMENTS = first_seen_on("24.11")
ASSOCIATION_FLAGS = first_seen_on("24.11")
QOS_CONDITION_IS_ON_THE_HEIR = first_seen_on("24.11")  # with the other conditions; it misses root's first
QOS_RUN_MINUTES_LISTED = first_seen_on("24.11")
RESOURCES_COUNTED_ABSOLUTELY = first_seen_on("24.11")  # they were percentages
SHORT_NAMES_FOR_JOB_LIMITS = first_seen_on("24.11")  # such as MaxTRESPJ
SELECT_PLUGIN_ID_REMOVED = first_seen_on("24.11")
COORDINATORS_CAN_BE_DISABLED = first_seen_on("24.11")
NESTED_SET_FIELDS_REMOVED = first_seen_on("26.05")
ROOT_USER_SHOWS_NO_FLAGS = first_seen_on("26.05")  # on its first association
SCRIPTS_ARCHIVED_APART = first_seen_on("26.05")  # and environments
DATABASE_UPKEEP_SETTINGS = first_seen_on("26.05")  # DisableArchiveCommands, DisableRollups and MaxPurgeLimit
DATABASE_STORAGE_NOT_SHOWN = first_seen_on("26.05")  # the caller's own settings stand in for slurmdbd's
COMMIT_DELAY_SHOWN_AS_NUMBER = first_seen_on("26.05")
SLURMDBD_ADDS_ASSOCIATIONS = first_seen_on("24.11")  # sacctmgr worked out what was new, and checked less
DEFAULT_ACCOUNT_CANNOT_BE_REMOVED = first_seen_on("24.11")  # while its user has another
PENDING_JOBS_KEEP_THEIR_ASSOCIATION = first_seen_on("24.11")  # only running ones stood in the way of `delete`
PRIVATE_USERS_SEE_NO_ACCOUNTS = first_seen_on("24.11")  # they saw the associations above their own
RELATIVE_QOS = first_seen_on("24.11")
QOS_FLAGS_REORDERED = first_seen_on("26.05")
JOBS_KEEP_THEIR_QOS = first_seen_on("26.05")  # it cannot be deleted
PREEMPT_IS_SET_BESIDE_FLAGS = first_seen_on("26.05")  # one `modify` with both used to lose Preempt
MODIFY_NAMES_EVERY_HEIR = first_seen_on("26.05")
MODIFY_HEADING_COMES_FIRST = first_seen_on("26.05")  # even where nothing is then modified
ADD_USER_REPEATS_ITS_ERROR = first_seen_on("26.05")
SACCTMGR_READS_WHOLE_NUMBERS = first_seen_on("26.05")  # it passed over what followed the digits
DUMP_HAS_QOS = first_seen_on("26.05")

# slurmrestd, and what the controller makes of a job that only it can send
REST_MESSAGES_REWORDED = first_seen_on("26.05")
REST_REFUSALS_ARE_CLIENT_ERRORS = first_seen_on("26.05")  # 422 and 403, where they were 500
REST_UNKNOWN_PARTITION_ONLY_WARNS = first_seen_on("26.05")
REST_DELETES_RESERVATIONS = first_seen_on("26.05")
REST_HEALTH_PROBES = first_seen_on("26.05")  # /healthz, /readyz and /livez
MISSING_ENVIRONMENT_NAMED = first_seen_on("26.05")  # it was an error in writing a file
RELATIVE_FILE_NAMES_EXPANDED_WITH_SLASH = first_seen_on("26.05")  # after the folder, in accounting
TASKS_MUST_FILL_NODES = first_seen_on("26.05")

# Ordinary users, limits and priorities
USERS_MAY_LOWER_PRIORITY = first_seen_on("24.11")  # without being told that it will not last
COORDINATORS_KEEP_WITHIN_PARENTS = first_seen_on("24.11")  # in the limits that they set
QOS_UPDATE_LOSES_USERS_HOLD = first_seen_on("26.05")  # if the job is over a limit; its user cannot release it
USERS_MAY_SUSPEND = first_seen_on("26.05")  # their own jobs
EMPTY_QOS_UPDATE_REFUSED = first_seen_on("24.11")
EMPTY_QOS_UPDATE_IS_DEFAULT_AGAIN = first_seen_on("26.05")
RECONFIGURE_RESTARTS_CONTROLLER = first_seen_on("24.11")  # which then works the fair shares out
SPRIO_SHOWS_ACCOUNT_AND_QOS = first_seen_on("24.11")
SPRIO_FILTERS_FOR_ITSELF = first_seen_on("24.11")  # the controller did, and took only plain job ids
SPRIO_TAKES_JOB_LISTS_AGAIN = first_seen_on("26.05")
