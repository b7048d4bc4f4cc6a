# ruff: noqa: F401
from fakeslurm.releases.dating import brought_by, first_seen_on
