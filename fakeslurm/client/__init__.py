"""A Slurm client that reports only what it has final evidence for, and submits each job once.

It needs the standard library alone and imports nothing else of fakeslurm, so this folder can be
copied into another project. Only the names listed here are public.
"""

from .api import Client
from .records import CancelError, Diagnosis, Job, ListedJob, Outcome, SlurmError, SubmitError

__all__ = [
    "CancelError",
    "Client",
    "Diagnosis",
    "Job",
    "ListedJob",
    "Outcome",
    "SlurmError",
    "SubmitError",
]
