from fakeslurm.releases.dating import brought_by, first_seen_on

# sacct
SACCT_ARRAY_OPTION = first_seen_on("24.11")
SACCT_LISTS_STATES_AND_REASONS = first_seen_on("24.11")  # --helpstate and --helpreason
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
CPUS_PER_GPU_COUNTED = first_seen_on("24.11")
LONG_DATES_HATCHED_OUT = first_seen_on("24.11")  # in tables; they were cut, even between delimiters
SACCT_STEP_TIME_LIMITS = brought_by("25.05")
SACCT_KEEPS_HIGH_EXIT_CODES = brought_by("25.11")  # it took 128 off, as if a shell had reported a signal
SACCT_SHARING_FIELDS = first_seen_on("26.05")  # Exclusive and OverSubscribe
SACCT_ORIGINAL_SLUID_FIELD = first_seen_on("26.05")
SACCT_REQUESTED_RESERVATION_FIELD = first_seen_on("26.05")
SACCT_SEGMENT_SIZE_FIELD = first_seen_on("26.05")
SACCT_STEP_FILE_NAMES = first_seen_on("26.05")
SACCT_DEFAULT_OUTPUT_IS_RELATIVE = first_seen_on("26.05")
SACCT_HELP_NEEDS_NO_DATABASE = first_seen_on("26.05")
SACCT_CHECKS_JOB_IDS = first_seen_on("26.05")  # it read them as atoi does
REASON_NAMES_REVISED = first_seen_on("26.05")
NOBODY_IS_NO_USER = first_seen_on("26.05")  # by name; the number still is one

# sacctmgr
SACCTMGR_PING = first_seen_on("24.11")
SACCTMGR_INSTANCES = first_seen_on("24.11")
SACCTMGR_BLANK_WHERE_NOT_APPLICABLE = first_seen_on("24.11")  # a field showed its kind's zero
ASSOCIATION_LINEAGE = first_seen_on("24.11")  # in place of the nested set's LFT and RGT
ASSOCIATION_COMMENTS = first_seen_on("24.11")
ASSOCIATION_FLAGS = first_seen_on("24.11")
QOS_CONDITION_SKIPS_HEIRS = first_seen_on("24.11")  # it matches no association that only inherits the QOS
QOS_RUN_MINUTES_LISTED = first_seen_on("24.11")
RESOURCES_COUNTED_ABSOLUTELY = first_seen_on("24.11")  # they were percentages
SHORT_NAMES_FOR_JOB_LIMITS = first_seen_on("24.11")  # such as MaxTRESPJ
SELECT_PLUGIN_ID_REMOVED = first_seen_on("24.11")
COORDINATORS_CAN_BE_DISABLED = first_seen_on("24.11")
NESTED_SET_FIELDS_REMOVED = first_seen_on("26.05")
USER_ASSOCIATIONS_SHOW_NO_FLAGS = first_seen_on("26.05")
SCRIPTS_ARCHIVED_APART = first_seen_on("26.05")  # and environments
DATABASE_UPKEEP_SETTINGS = first_seen_on("26.05")  # DisableArchiveCommands, DisableRollups and MaxPurgeLimit
DATABASE_STORAGE_NOT_SHOWN = first_seen_on("26.05")  # the caller's own settings stand in for slurmdbd's
COMMIT_DELAY_SHOWN_AS_NUMBER = first_seen_on("26.05")
