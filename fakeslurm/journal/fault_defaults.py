"""A journal leaves a fault's defaults out of its definition, so the faults and the audit both need these."""

from typing import Literal, get_args

DatabaseCommand = Literal["sacct", "sacctmgr", "seff"]
DATABASE_COMMANDS: tuple[DatabaseCommand, ...] = get_args(DatabaseCommand)
LATENESS = 30.0  # of late-output and late-files
ODD_STATE = "CONFIGURING"
TIME_WAIT = 60.0  # as on Linux
