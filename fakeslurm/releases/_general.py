# ruff: noqa: F401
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
AUTOCOMPLETE_OPTION = first_seen_on("24.11")
JSON_ON_MORE_COMMANDS = first_seen_on("24.11")  # --json and --yaml on scontrol, sacctmgr and sshare
