"""Ways in which a cluster misbehaves. A new kind is a class in its family's file, and a line here."""

from typing import get_args

from fakeslurm.faults.base import Fault
from fakeslurm.faults.controller import (
    ConfigError,
    LostReply,
    SlowCommand,
    SqueueGap,
    SubmitNoise,
    SubmitRefusal,
)
from fakeslurm.faults.database import AccountingOutage, HiddenAccounts
from fakeslurm.faults.files import LateFiles, LateOutput
from fakeslurm.faults.futility import why_futile
from fakeslurm.faults.injector import Injector
from fakeslurm.faults.interference import AdminCancel, ClientInterrupt, JobExit, Suspension, TimeLimit
from fakeslurm.faults.load import ControllerLoad, PortExhaustion, RateLimit
from fakeslurm.faults.nodes import NodeFailure, Preemption, PrologFailure
from fakeslurm.faults.outages import ControllerOutage, ControllerRestart
from fakeslurm.faults.pending import Maintenance, NeverStarts, QueueWait
from fakeslurm.faults.stale import AccountingLag, OddState, SlowCompleting, StaleId
from fakeslurm.faults.steps import JobCrash, OutOfMemory, StepdNoise
from fakeslurm.faults.tokens import TokenExpiry

__all__ = ["KINDS", "KINDS_WITHOUT_REST", "AnyFault", "Fault", "Injector", "why_futile"]

AnyFault = (
    AccountingLag
    | AccountingOutage
    | PortExhaustion
    | ControllerOutage
    | LostReply
    | SlowCommand
    | SqueueGap
    | SubmitNoise
    | StepdNoise
    | JobCrash
    | NodeFailure
    | Preemption
    | PrologFailure
    | OutOfMemory
    | SlowCompleting
    | OddState
    | StaleId
    | LateOutput
    | LateFiles
    | QueueWait
    | Maintenance
    | NeverStarts
    | Suspension
    | JobExit
    | TimeLimit
    | AdminCancel
    | ClientInterrupt
    | ControllerRestart
    | ControllerLoad
    | RateLimit
    | SubmitRefusal
    | ConfigError
    | HiddenAccounts
    | TokenExpiry
)
KINDS: dict[str, type[Fault]] = {kind.__struct_config__.tag: kind for kind in get_args(AnyFault)}
KINDS_WITHOUT_REST = {name: kind for name, kind in KINDS.items() if kind is not TokenExpiry}
