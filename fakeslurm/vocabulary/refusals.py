"""The controller's numbered errors. scancel exits with the number, and `scontrol errnumstr` looks it up."""

from enum import Enum

from fakeslurm.vocabulary.errors import SlurmError, Unreachable


class Refusal(Enum):
    UNSPECIFIED = -1, "Unspecified error"
    CONNECTION_RESET = 104, "Connection reset by peer"
    UNEXPECTED_MESSAGE = 1000, "Unexpected message received"
    AUTHENTICATION = 1007, "Protocol authentication error"
    NO_CONTACT = 1800, "Unable to contact slurm controller (connect failure)"
    PARTITION = 2000, "Invalid partition name specified"
    NO_PARTITION = 2001, "No partition specified or system default partition"
    ACCESS_DENIED = 2002, "Access/permission denied"
    PARTITION_GROUP = 2003, "User's group not permitted to use this partition"
    NODES_OUTSIDE_PARTITION = 2004, "Requested nodes not in this partition"
    TOO_MANY_CPUS = 2005, "More processors requested than permitted"
    NODE_COUNT = 2006, "Node count specification invalid"
    NO_SCRIPT = 2009, "Job script not specified"
    USER_ID = 2010, "Invalid user id"
    NOT_TOP_PRIORITY = 2013, "Immediate execution impossible, insufficient priority"
    TOO_LONG = 2012, "Pathname of a file, directory or other parameter too long"
    UNAVAILABLE = 2014, "Requested node configuration is not available"
    PARTITION_NOT_NOW = 2015, "Requested partition configuration not available now"
    BUSY = 2016, "Requested nodes are busy"
    JOB_ID = 2017, "Invalid job id specified"
    NODE_NAME = 2018, "Invalid node name specified"
    UNSAVED = 2019, "I/O error writing script/environment to file"
    NOT_NOW = 2020, "Job can not be altered now, try again later"
    ALREADY_DONE = 2021, "Job/step already completing or completed"
    PENDING = 2024, "Job is pending execution"
    TASK_COUNT = 2025, "Task count specification invalid"
    NODE_STATE = 2028, "Invalid node state specified"
    FEATURE = 2029, "Invalid feature specification"
    ACTIVE_FEATURES = 2031, "Active features not subset of available features"
    NOT_SUPPORTED = 2036, "Requested operation not supported on this system"
    DISABLED = 2037, "Requested operation is presently disabled"
    DEPENDENCY = 2038, "Job dependency problem"
    NOT_BATCH = 2039, "Only batch jobs are accepted or processed"
    HELD = 2042, "Job is in held state, pending scheduler release"
    TOO_MUCH_MEMORY = 2044, "Memory required by task is not available"
    ACCOUNT = 2045, "Invalid account or account/partition combination specified"
    LICENSE = 2048, "Invalid license specification"
    POLICY = 2050, "Job violates accounting/QOS policy (job submit limit, user's size and/or time limits)"
    TIME_LIMIT = 2051, "Requested time limit is invalid (missing or exceeds some limit)"
    RESERVATION_ACCESS = 2052, "Access denied to requested reservation"
    RESERVATION = 2053, "Requested reservation is invalid"
    TIME = 2054, "Invalid time specified"
    RESERVATION_BUSY = 2055, "Requested reservation is in use"
    RESERVATION_NOT_NOW = 2056, "Requested reservation not usable now"
    RESERVATION_OVERLAP = 2058, "Requested reservation overlaps with another reservation"
    NO_WORK_DIR = 2063, "Job cannot be submitted without the current working directory specified."
    QOS = 2066, "Invalid qos specification"
    NODE_OUT = 2068, "Required node not available (down, drained or reserved)"
    CPU_COUNT = 2069, "CPU count specification invalid"
    PARTITION_CLOSED = 2070, "Required partition not available (inactive or drain)"
    CIRCULAR_DEPENDENCY = 2071, "Circular job dependency"
    GRES = 2072, "Invalid generic resource (gres) specification"
    NOT_PENDING = 2073, "Job is no longer pending execution"
    PARTITION_IN_USE = 2075, "Partition is in use"
    RESERVATION_NAME = 2082, "Duplicate reservation name"
    RESERVATION_EMPTY = 2080, "Reservation request lacks users, groups or accounts"
    ARRAY = 2081, "Invalid job array specification"
    FINISHED = 2084, "Job has already finished"
    NOT_RUNNING = 2085, "Job is not running"
    NOT_SUSPENDED = 2087, "Job is not suspended"
    PRIORITY_NOT_KEPT = 2095, "Changes to job priority are not persistent, change nice instead"
    PARTITION_ASSOCIATION = (
        2130,
        "Multiple partition job request not supported when a partition is set in the association",
    )
    RESERVATION_STARTED = 2104, "Reservation already started"
    GROUP_ID = 2113, "Invalid group id"
    RESERVATION_NO_SKIP = 2128, "Reservation given is not skipable, try deleting instead"
    RESERVATION_USERS_AND_GROUPS = (
        2129,
        "Reservations can't have users and groups specified, only one or the other",
    )
    NOT_HETEROGENEOUS = 2106, "Job not heterogeneous job"
    NOT_LEADER = 2107, "Job not heterogeneous job leader"
    NOT_WHOLE_JOB = 2108, "Operation not permitted on individual component of heterogeneous job"
    BILLING_WEIGHTS = 2116, "Invalid TRESBillingWeights specification"
    JOB_DEFAULTS = 2117, "Invalid JobDefaults specification"
    TRES = 2115, "Invalid Trackable RESource (TRES) specification"
    NICE = 2123, "Invalid --nice value"
    GRES_UNSUPPORTED = 2122, "Requested GRES option unsupported by configured SelectType plugin"
    TIME_MIN = 2124, "Invalid time-min specification (exceeds job's time or other limits)"
    THREADS_PER_CORE = 2132, "Cannot request more threads per core than the job allocation"
    NO_ENVIRONMENT = 2127, "Environment is missing in job"
    PREFERRED_FEATURE = 2133, "Invalid preferred feature specification"
    TOPOLOGY = 2178, "Requested topology configuration is not available"
    NODE_TRANSITION = 2180, "Invalid node state transition"
    POWER_ACTION = 2187, "Invalid power action"
    TIMED_OUT = 5004, "Socket timed out on send/recv operation"
    ZERO_BYTES = 5005, "Zero Bytes were transmitted or received"
    NO_PLUGIN = 8004, "Required plugin type not loaded or initialized"

    def __init__(self, errno: int, reason: str) -> None:
        self.errno = errno
        self.reason = reason

    def error(self, *remarks: str) -> SlurmError:
        return SlurmError(self.reason, errno=self.errno, remarks=remarks)

    def unreachable(self) -> Unreachable:
        return Unreachable(self.reason, errno=self.errno)
