"""What each version of the API changed in the documents. A name says how things are after the change.

A field's row says `since=` or `until=` one of these.
"""

from fakeslurm.documents.versions import ApiChange

V41, V42, V43, V44, V45 = map(ApiChange, range(41, 46))

RESOURCES_BY_CORE = V41  # a job's `job_resources` has a new shape, and is null while it has none
TASKS_NAMED_BY_OWN_ID = V41  # in a list of states, 8_1 is task 1 of some array, and has the id 8
ACCOUNTED_WAIT_AND_FILES = V41
NODES_TELL_OF_GPU_CORES = V41
PARTITION_SELECT_TYPE = V41
ASSOCIATION_ID_IS_A_NUMBER = V41  # but always 0
MORE_STATISTICS = V41

PING_TELLS_RESPONDING = V42
DATABASE_PING = V42
JOB_SHARING_IN_ONE_FIELD = V42
SWITCHES_CALLED_REQUIRED = V42
PRIORITY_BY_PARTITION = V42
ACCOUNTED_RESTARTS_AND_ASKED_QOS = V42
SINFO_RESOURCE_SPEC = V42
MORE_QOS_LIMITS = V42

FILE_NAMES_ALSO_UNEXPANDED = V43
STEPS_HAVE_FILES_AND_LIMITS = V43
PLACE_HOLDERS_WARNED_OF = V43
SEGMENT_SIZE = V43
ALLOCATED_LICENSES = V43
REQUESTED_RESERVATION = V43
ACCOUNTED_ASSOCIATION_BY_ID = V43  # its account and user are empty
ASSOCIATION_ID_FILLED_IN = V43
TOPOLOGY_AND_CERTIFICATES = V43

JOB_STEP_ID_AND_SUBMIT_LINE = V44
LICENSE_NODES = V44
USER_DEFAULT_QOS = V44

PING_HAS_STATUS = V45  # in place of `pinged` and `mode`
DEAD_FIELDS_DROPPED = V45  # power, external_sensors, tres_weighted and the like
SELECT_TYPE_AS_IN_SLURM_CONF = V45
SHARING_AS_TEXT = V45  # `exclusive` and `oversubscribe`; the older fields stay, and are empty
PARTITION_FLAGS = V45
PARTITION_MEMORY_ONLY_BY_UNIT = V45  # `memory_per_cpu` stays, and is 0
SLUIDS_EVERYWHERE = V45
CONTAINER_TYPE = V45
MEMORY_UPDATES = V45
IMPLICIT_MAX_NODES_FLAG = V45
ACCOUNTED_STEP_SUBMIT_LINE = V45
NODE_SUSPEND_TIME = V45
SINFO_REASON_USER_MOVED = V45
