"""`scontrol update` and `create` for partitions."""

import re
from collections.abc import Callable
from functools import partial

from fakeslurm.commands.console import Console, abbreviates
from fakeslurm.commands.options import ACCEPTED
from fakeslurm.commands.scontrol.machine_settings import (
    UPDATE_FAILED,
    is_unlimited,
    read_binding,
    read_changes,
    reject,
)
from fakeslurm.commands.scontrol.settings import (
    Changes,
    Reader,
    Setting,
    digits,
    or_none,
    sets,
    unsigned,
    yes_or_no,
)
from fakeslurm.model.control import partition_control
from fakeslurm.releases import NEW
from fakeslurm.releases.dating import Change
from fakeslurm.rpc.waiting import Run
from fakeslurm.syntax.durations import parse_minutes
from fakeslurm.syntax.sizes import parse_count


def _choice(name: str, key: str, acceptable: str, convert: Callable[[str], object]) -> Reader:
    def read(console: Console, text: str) -> Changes:
        try:
            return {key: convert(text)}
        except ValueError:
            reject(
                console,
                f"Invalid input: {console.word}",
                f"Acceptable {name} values are {acceptable}",
            )

    return read


def _flag(name: str) -> Reader:
    return _choice(name, name, "YES and NO", lambda text: "YES" if yes_or_no(text) else "NO")


def _partition_state(text: str) -> str:
    for state, shortest in ("INACTIVE", 1), ("DOWN", 1), ("UP", 1), ("DRAIN", 2):
        if abbreviates(text, state, shortest):
            return state
    raise ValueError(text)


def _sharing(text: str) -> str:
    word, colon, count = text.partition(":")
    for name in "NO", "EXCLUSIVE", "YES", "FORCE":
        if abbreviates(word, name, 1):
            return f"{name}:{unsigned(count) if colon else 4}" if name in ("YES", "FORCE") else name
    raise ValueError(text)


def _minutes(key: str) -> Reader:
    def read(console: Console, text: str) -> Changes:
        try:
            return {key: parse_minutes(text)}
        except ValueError:
            reject(console, f"Invalid input {console.word}")

    return read


def _limit(text: str) -> str:
    return "UNLIMITED" if is_unlimited(text) else digits(text)


def _node_count(name: str, key: str) -> Reader:
    def read(console: Console, text: str) -> Changes:
        try:
            return {key: None if is_unlimited(text) and key == "max_nodes" else parse_count(text)}
        except ValueError:
            console.fail(f'Invalid numeric value "{text}" for {name}.')

    return read


def _memory(own: str, other: str) -> Reader:
    return lambda _console, text: {own: str(unsigned(text, 63) or "") or None, other: None}


def _preempt_mode(console: Console, text: str) -> Changes:
    if not re.fullmatch("((off|cancel|requeue|suspend|gang|within),?)+", text, re.IGNORECASE):
        reject(console, f"Invalid input: {console.word}")
    return {"PreemptMode": text.upper()}


def _shown(
    name: str, shortest: int, convert: Callable[[str], object] = or_none, since: Change | None = None
) -> Setting:
    return Setting(shortest, ACCEPTED, read=sets(name, convert), since=since)


_SHARING = _choice("OverSubscribe", "OverSubscribe", "NO, EXCLUSIVE, YES:#, and FORCE:#", _sharing)
# Those that are only accepted come back from `show partition`, and change no job's fate.
PARTITION_SETTINGS = {
    "PartitionName": Setting(2, read=sets("name")),
    "MaxTime": Setting(4, read=_minutes("max_time")),
    "CpuBind": Setting(7, ACCEPTED, read=read_binding),
    "DefaultTime": Setting(8, read=_minutes("default_time")),
    "MaxCPUsPerNode": _shown("MaxCPUsPerNode", 4, _limit),
    "MaxCPUsPerSocket": _shown("MaxCPUsPerSocket", 4, _limit, NEW),
    "MaxNodes": Setting(4, read=_node_count("MaxNodes", "max_nodes")),
    "MinNodes": Setting(2, read=_node_count("MinNodes", "min_nodes")),
    "Default": Setting(7, read=_choice("Default", "default", "YES and NO", yes_or_no)),
    "DisableRootJobs": Setting(1, ACCEPTED, read=_flag("DisableRootJobs")),
    "ExclusiveUser": Setting(1, ACCEPTED, read=_flag("ExclusiveUser")),
    "ExclusiveTopo": Setting(1, ACCEPTED, read=_flag("ExclusiveTopo"), since=NEW),
    "Hidden": Setting(1, ACCEPTED, read=_flag("Hidden")),
    "LLN": Setting(1, ACCEPTED, read=_flag("LLN")),
    "RootOnly": Setting(3, ACCEPTED, read=_flag("RootOnly")),
    "ReqResv": Setting(3, ACCEPTED, read=_flag("ReqResv")),
    "OverSubscribe": Setting(5, ACCEPTED, read=_SHARING),
    "Shared": Setting(2, ACCEPTED, read=_SHARING),
    "OverTimeLimit": _shown("OverTimeLimit", 5, _limit),
    "PowerDownOnIdle": Setting(3, ACCEPTED, read=_flag("PowerDownOnIdle"), since=NEW),
    "PreemptMode": Setting(3, ACCEPTED, read=_preempt_mode),
    "Priority": Setting(
        3, ACCEPTED, read=lambda _, text: dict.fromkeys(("PriorityJobFactor", "PriorityTier"), digits(text))
    ),
    "PriorityJobFactor": _shown("PriorityJobFactor", 3, digits),
    "PriorityTier": _shown("PriorityTier", 3, digits),
    "State": Setting(2, read=_choice("State", "state", "UP, DOWN, DRAIN and INACTIVE", _partition_state)),
    "Nodes": Setting(1, read=sets("nodes")),
    "AllowGroups": _shown("AllowGroups", 6),
    "AllowAccounts": _shown("AllowAccounts", 6),
    "AllowQos": _shown("AllowQos", 6),
    "DenyAccounts": _shown("DenyAccounts", 5),
    "DenyQos": _shown("DenyQos", 5),
    "AllocNodes": _shown("AllocNodes", 6),
    "Alternate": _shown("Alternate", 3),
    "GraceTime": _shown("GraceTime", 5, digits),
    "DefMemPerCPU": Setting(10, ACCEPTED, read=_memory("DefMemPerCPU", "DefMemPerNode")),
    "DefMemPerNode": Setting(10, ACCEPTED, read=_memory("DefMemPerNode", "DefMemPerCPU")),
    "MaxMemPerCPU": Setting(10, ACCEPTED, read=_memory("MaxMemPerCPU", "MaxMemPerNode")),
    "MaxMemPerNode": Setting(10, ACCEPTED, read=_memory("MaxMemPerNode", "MaxMemPerCPU")),
    "QoS": _shown("QoS", 3),
    "JobDefaults": _shown("JobDefaults", 4),
    "TRESBillingWeights": _shown("TRESBillingWeights", 1),
}


def update_partition(console: Console, words: list[str]) -> Run[None]:
    changes = read_changes(console, words, PARTITION_SETTINGS)
    name = changes.pop("name", "")
    if not changes:
        console.fail("No changes specified")
    action = partial(partition_control.update, console.call.cluster, name, changes)
    yield from console.send("REQUEST_UPDATE_PARTITION", action, failure=UPDATE_FAILED)


def create_partition(console: Console, words: list[str]) -> Run[None]:
    changes = read_changes(console, words, PARTITION_SETTINGS)
    name = changes.pop("name", "")
    if name.lower() == "default":
        console.fail('PartitionName cannot be "DEFAULT".')
    action = partial(partition_control.create, console.call.cluster, name, changes)
    yield from console.send("REQUEST_CREATE_PARTITION", action, failure="Error creating the partition")
