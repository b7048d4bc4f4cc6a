from fakeslurm.releases.dating import brought_by, first_seen_on

# Options of sbatch and srun
CPUS_PER_GPU_COUNTED = first_seen_on("24.11")  # in a waiting job's size, and in a step's
EXCLUSIVE_CONFLICTS_WITH_OVERSUBSCRIBE = first_seen_on("24.11")  # the later one used to win
WARNINGS_IN_LOWER_CASE = first_seen_on("24.11")
NODE_COUNT_LISTS = first_seen_on("24.11")  # --nodes=1,2,4
EXCLUSIVE_TOPO = first_seen_on("24.11")
FREQUENCY_RANGE_NEEDS_GOVERNOR = first_seen_on("24.11")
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
# It names the cluster that was asked for, and has a stray "a".
TEST_ONLY_LINE_REWORDED = first_seen_on("26.05")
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
