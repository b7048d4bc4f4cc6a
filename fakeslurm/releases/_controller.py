from fakeslurm.releases.dating import brought_by, first_seen_on

MULTIFACTOR_PRIORITY_BY_DEFAULT = first_seen_on("24.11")  # every job gets 1; priority/basic counted down
DEPENDENCY_ON_UNKNOWN_JOB_REFUSED = brought_by("23.02")
OUTPUT_FOLDERS_CREATED = first_seen_on("24.11")
FATAL_SIGNAL_NAMED_IN_REASON = first_seen_on("24.11")
NODE_FAILURE_EXITS_ONE = first_seen_on("24.11")
JOB_BEYOND_PARTITION_REFUSED = first_seen_on("24.11")  # it used to wait in the queue
TASKS_PER_NODE_IS_A_MAXIMUM = first_seen_on("24.11")  # every node used to get that many, beyond --ntasks
