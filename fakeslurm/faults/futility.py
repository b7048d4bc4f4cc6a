"""Faults that could never change anything. A test with one would pass without having tested."""

import math

from fakeslurm.faults.base import Fault
from fakeslurm.faults.calls import CallFault
from fakeslurm.faults.controller import SlowCommand
from fakeslurm.faults.database import AccountingOutage, DatabaseFault
from fakeslurm.faults.interference import JobExit, Suspension
from fakeslurm.faults.load import ControllerLoad, PortExhaustion
from fakeslurm.faults.pending import Maintenance, QueueWait
from fakeslurm.faults.stale import AccountingLag, OddState, SlowCompleting, StaleId
from fakeslurm.faults.steps import TimedFault
from fakeslurm.journal.fault_defaults import DATABASE_COMMANDS

_ABOUT_NO_JOB = frozenset({"sacctmgr", "sdiag", "sinfo", "sprio", "sshare"})
_ONLY_A_DELAY = (
    AccountingLag | Maintenance | OddState | QueueWait | SlowCommand | SlowCompleting | StaleId | Suspension
)


def why_futile(fault: Fault, *, accounting: bool = True) -> str | None:
    """What keeps the fault from ever having an effect, on a cluster with or without accounting."""
    for key in "times", "probability", "duration":
        if getattr(fault, key) == 0:
            return f"{key} is 0"
    if fault.after == math.inf:
        return "after is forever"
    if isinstance(fault, TimedFault | JobExit) and fault.at == math.inf:
        return "at is forever"
    counts_calls = getattr(fault, "stale_reads", None) or getattr(fault, "min_calls", None)
    if isinstance(fault, _ONLY_A_DELAY) and fault.delay == 0 and not counts_calls:
        return "delay is 0"
    if isinstance(fault, AccountingLag) and fault.stale_reads == 0:
        return "stale_reads is 0"
    if isinstance(fault, OddState) and fault.state == "RUNNING":
        return "it would show RUNNING for jobs that are running"
    if isinstance(fault, PortExhaustion) and fault.ports and not fault.time_wait:
        return "time_wait is 0, so no port stays in use"
    if isinstance(fault, ControllerLoad) and not fault.period:
        return "period is 0, so no load builds up"
    if isinstance(fault, AccountingOutage) and fault.mode == "empty" and {*fault.commands} == {"sacctmgr"}:
        return "mode=empty strikes only sacct and seff, which are not among its commands"
    commands = fault.commands if isinstance(fault, CallFault) else None
    if commands and fault.job_name and _ABOUT_NO_JOB.issuperset(commands):
        return f"it has a job_name, and no call of {' or '.join(commands)} is about a job"
    needs_database = isinstance(fault, AccountingLag | DatabaseFault | StaleId) or (
        commands and set(DATABASE_COMMANDS).issuperset(commands)
    )
    return "the cluster has no accounting" if needs_database and not accounting else None
