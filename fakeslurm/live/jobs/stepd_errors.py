"""The error lines that a step's supervisor writes itself, in the words of the cluster's release."""

from __future__ import annotations

import os
from typing import TYPE_CHECKING

from fakeslurm.live.jobs.messages import StepPlan

if TYPE_CHECKING:
    from fakeslurm.releases import Release


def release_of(step: StepPlan) -> Release:
    from fakeslurm.releases import RELEASES  # most steps have nothing to say, and start sooner without it

    return RELEASES[step.release]


def error_line(step: StepPlan, message: bytes) -> bytes:
    from datetime import datetime

    from fakeslurm.vocabulary.stepd_lines import error_prefix

    return error_prefix(release_of(step), datetime.now()).encode() + message + b"\n"


def complain(step: StepPlan, message: bytes) -> None:
    """From a process that is about to become a task."""
    os.write(2, error_line(step, message))


def reason_for(error: OSError) -> bytes:
    return os.strerror(error.errno or 0).encode()
