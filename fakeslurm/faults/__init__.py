"""Ways in which a cluster misbehaves. A new kind is a class in its family's file, and a line here."""

from typing import get_args

from fakeslurm.faults.base import Fault
from fakeslurm.faults.controller import ControllerOutage, LostReply, SlowCommand, SqueueGap, SubmitNoise
from fakeslurm.faults.database import AccountingOutage, PortExhaustion
from fakeslurm.faults.futility import why_futile
from fakeslurm.faults.injector import Injector
from fakeslurm.faults.nodes import NodeFailure, Preemption, PrologFailure
from fakeslurm.faults.stale import AccountingLag, LateOutput, OddState, SlowCompleting, StaleId
from fakeslurm.faults.steps import JobCrash, OutOfMemory, StepdNoise

__all__ = ["KINDS", "AnyFault", "Fault", "Injector", "why_futile"]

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
)
KINDS: dict[str, type[Fault]] = {kind.__struct_config__.tag: kind for kind in get_args(AnyFault)}
