"""How slurmstepd starts the lines that it writes among a step's own stderr."""

from datetime import datetime

from fakeslurm.releases import Release, changes


def error_prefix(release: Release, moment: datetime) -> str:
    """`moment` is in the node's own time zone."""
    if release.has(changes.STEPD_LINES_START_WITH_TIME):
        return f"[{moment:%Y-%m-%dT%H:%M:%S}.{moment.microsecond // 1000:03}] error: "
    return "slurmstepd: error: "
