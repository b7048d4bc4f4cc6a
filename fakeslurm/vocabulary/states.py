"""Job states, and the changes between them that are legal.

A job is in one base state. One that has ended keeps its nodes until its last process has gone, and
meanwhile squeue calls it COMPLETING. A requeue is an end followed by PENDING under the same id.
"""

from enum import StrEnum


class State(StrEnum):
    PENDING = "PENDING"
    RUNNING = "RUNNING"
    SUSPENDED = "SUSPENDED"
    COMPLETED = "COMPLETED"
    CANCELLED = "CANCELLED"
    FAILED = "FAILED"
    TIMEOUT = "TIMEOUT"
    NODE_FAIL = "NODE_FAIL"
    PREEMPTED = "PREEMPTED"
    DEADLINE = "DEADLINE"
    OUT_OF_MEMORY = "OUT_OF_MEMORY"
    REQUEUED = "REQUEUED"


LIVE = frozenset({State.PENDING, State.RUNNING, State.SUSPENDED})
ENDED = frozenset(State) - LIVE

# The reasons that a held job shows.
HELD_BY_USER = "JobHeldUser"
HELD_BY_ADMINISTRATOR = "JobHeldAdmin"
HELD_BY_REQUEUE = "job requeued in held state"

TRANSITIONS: dict[State, frozenset[State]] = {
    State.PENDING: frozenset({State.RUNNING, State.CANCELLED, State.DEADLINE, State.FAILED}),
    State.RUNNING: ENDED | {State.SUSPENDED},
    State.SUSPENDED: ENDED | {State.RUNNING},
    # Any batch job can be requeued for as long as the controller remembers it.
    **dict.fromkeys(ENDED, frozenset({State.REQUEUED, State.PENDING})),
}

# Every state that Slurm can name, modelled or not, in the order in which squeue lists them.
STATE_CODES = {
    "PENDING": "PD",
    "RUNNING": "R",
    "SUSPENDED": "S",
    "COMPLETED": "CD",
    "CANCELLED": "CA",
    "FAILED": "F",
    "TIMEOUT": "TO",
    "NODE_FAIL": "NF",
    "PREEMPTED": "PR",
    "BOOT_FAIL": "BF",
    "DEADLINE": "DL",
    "OUT_OF_MEMORY": "OOM",
    "COMPLETING": "CG",
    "CONFIGURING": "CF",
    "RESIZING": "RS",
    "RESV_DEL_HOLD": "RD",
    "REQUEUED": "RQ",
    "REQUEUE_FED": "RF",
    "REQUEUE_HOLD": "RH",
    "REVOKED": "RV",
    "SIGNALING": "SI",
    "SPECIAL_EXIT": "SE",
    "STAGE_OUT": "SO",
    "STOPPED": "ST",
}
BASE_STATES = tuple(STATE_CODES)[: list(STATE_CODES).index("COMPLETING")]  # the others are flags
_NAMES = {word: name for name, code in STATE_CODES.items() for word in (name, code)}


def state_named(word: str) -> str | None:
    """The full name for a state's name or code, in any case."""
    return _NAMES.get(word.upper())
