# ruff: noqa: F401
from fakeslurm.releases.dating import brought_by, first_seen_on

ASKED_QOS_SHOWN = first_seen_on("24.11")  # while a job waits, even one that is unknown
