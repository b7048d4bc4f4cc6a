from fakeslurm.releases.dating import brought_by, first_seen_on

# scancel
SCANCEL_CRON_OPTION = first_seen_on("24.11")
SCANCEL_FILTERS_IN_CONTROLLER = first_seen_on("24.11")  # with --ctld, in one request
SCANCEL_NODE_FILE = first_seen_on("24.11")  # --nodelist may name a file
SCANCEL_ONE_WAITING_TASK = first_seen_on("24.11")  # with a filter, one waiting task used to stand for all
SCANCEL_ADMIN_COMMENT = first_seen_on("26.05")
SLUIDS_AS_JOB_IDS = brought_by("26.05")

# scontrol
UNKNOWN_CLUSTER_IS_FATAL = first_seen_on("24.11")
SCONTROL_GETADDRS = first_seen_on("24.11")
SCONTROL_LISTS_LOCAL_JOBS = first_seen_on("24.11")  # listjobs and liststeps
SCONTROL_POWER = first_seen_on("24.11")
SCONTROL_GETENT = first_seen_on("26.05")
TOKEN_ERROR_EXPLAINED = first_seen_on("24.11")
UPDATE_ERRORS_REPORTED_ONCE = first_seen_on("24.11")
UPDATE_SIGNS_PARSED = first_seen_on("24.11")  # KEY+=VALUE works for Nodes, and is refused where it cannot
UPDATE_NODE_COUNT_AS_SBATCH_DOES = first_seen_on("24.11")  # a single number is the maximum too
UPDATE_LISTS_ONLY_REFUSED_TASKS = first_seen_on("24.11")
UPDATE_STDIN_AND_STDERR = first_seen_on("24.11")
UPDATE_EXTRA = first_seen_on("24.11")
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
LESSER_PLUGIN_KINDS_REMOVED = first_seen_on(
    "24.11"
)  # core_spec, ext_sensors, launch, power, route, slurmctld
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
SCANCEL_ASKS_ON_AFTER_A_NO = first_seen_on("24.11")  # a slip: it goes on to jobs that were not named
RESIZE_RECOUNTS_TASKS = first_seen_on("24.11")  # from --ntasks-per-node, which a running job cannot have
RESIZED_JOB_STARTS_ANEW = first_seen_on("24.11")  # in accounting
STEPS_END_AFTER_RESIZE = first_seen_on("26.05")  # accounting lost the ends of those that had begun before
NODE_INSTANCES = first_seen_on("24.11")
NODE_RESUME_AFTER = first_seen_on("24.11")
POWER_DOWN_ON_IDLE = first_seen_on("24.11")
