"""`scontrol update` and `create` for partitions."""

import re
from collections.abc import Callable
from typing import Literal, cast

from fakeslurm.commands.console import Console, abbreviates
from fakeslurm.commands.options import ACCEPTED
from fakeslurm.commands.scontrol.machine_settings import (
    UPDATE_FAILED,
    is_unlimited,
    read_binding,
    read_changes,
    reject,
)
from fakeslurm.commands.scontrol.settings import Changes, Reader, Setting, or_none, sets, unsigned, yes_or_no
from fakeslurm.releases import changes
from fakeslurm.releases.dating import Change
from fakeslurm.rpc.administration import CreatePartition, UpdatePartition
from fakeslurm.rpc.waiting import Run
from fakeslurm.site.partition_settings import SHARING, Memory, PartitionSettings, Sharing
from fakeslurm.syntax.durations import UNLIMITED, parse_minutes
from fakeslurm.syntax.sizes import parse_count
from fakeslurm.vocabulary.updates import PartitionChanges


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


def _flag(name: str, key: str) -> Reader:
    return _choice(name, key, "YES and NO", yes_or_no)


def _partition_state(text: str) -> str:
    for state, shortest in ("INACTIVE", 1), ("DOWN", 1), ("UP", 1), ("DRAIN", 2):
        if abbreviates(text, state, shortest):
            return state
    raise ValueError(text)


def _exclusive(text: str) -> str:
    if text.upper() not in ("NO", "NODE", "USER", "TOPO"):
        raise ValueError(text)
    return text.upper()


def _sharing(text: str) -> Sharing:
    word, colon, count = text.partition(":")
    for name, usual in SHARING.items():
        if abbreviates(word, name, 1):
            return usual._replace(jobs=unsigned(count)) if colon and usual.jobs > 1 else usual
    raise ValueError(text)


def _minutes(key: str) -> Reader:
    def read(console: Console, text: str) -> Changes:
        try:
            return {key: parse_minutes(text)}
        except ValueError:
            reject(console, f"Invalid input {console.word}")

    return read


def _limit(text: str) -> int | None:
    return None if is_unlimited(text) else unsigned(text)


def _overtime(text: str) -> int:
    return UNLIMITED if is_unlimited(text) else unsigned(text)


def _names(text: str) -> tuple[str, ...]:
    return tuple(text.split(",")) if text else ()


def _allowed(text: str) -> tuple[str, ...]:
    return () if text.upper() == "ALL" else _names(text)


def _submit_hosts(text: str) -> str | None:
    return text if _allowed(text) else None


def _node_count(name: str, key: str) -> Reader:
    def read(console: Console, text: str) -> Changes:
        try:
            return {key: None if is_unlimited(text) and key == "max_nodes" else parse_count(text)}
        except ValueError:
            console.fail(f'Invalid numeric value "{text}" for {name}.')

    return read


def _memory(key: str, per: Literal["CPU", "Node"]) -> Reader:
    return sets(key, lambda text: Memory(size, per) if (size := unsigned(text, 63)) else None)


def _preempt_mode(console: Console, text: str) -> Changes:
    if not re.fullmatch("((off|cancel|requeue|suspend|gang|within),?)+", text, re.IGNORECASE):
        reject(console, f"Invalid input: {console.word}")
    return {"preempt_mode": text.upper()}


def _shown(
    key: str, shortest: int, convert: Callable[[str], object] = or_none, since: Change | None = None
) -> Setting:
    return Setting(shortest, ACCEPTED, read=sets(key, convert), since=since)


_SHARING = _choice("OverSubscribe", "sharing", "NO, EXCLUSIVE, YES:#, and FORCE:#", _sharing)
# Those that are only accepted come back from `show partition`, and change no job's fate.
PARTITION_SETTINGS = {
    "PartitionName": Setting(2, read=sets("name")),
    "MaxTime": Setting(4, read=_minutes("max_time")),
    "CpuBind": Setting(7, ACCEPTED, read=read_binding),
    "DefaultTime": Setting(8, read=_minutes("default_time")),
    "MaxCPUsPerNode": Setting(4, read=sets("max_cpus_per_node", _limit)),
    "MaxCPUsPerSocket": _shown("max_cpus_per_socket", 4, _limit, changes.MAX_CPUS_PER_SOCKET_SHOWN),
    "MaxNodes": Setting(4, read=_node_count("MaxNodes", "max_nodes")),
    "MinNodes": Setting(2, read=_node_count("MinNodes", "min_nodes")),
    "Default": Setting(7, read=_flag("Default", "default")),
    "DisableRootJobs": Setting(1, ACCEPTED, read=_flag("DisableRootJobs", "disable_root_jobs")),
    "Exclusive": Setting(
        9,
        ACCEPTED,
        read=_choice("Exclusive", "exclusive", "NO, NODE, USER, TOPO", _exclusive),
        since=changes.EXCLUSIVE_APART_FROM_OVERSUBSCRIBE,
    ),
    "ExclusiveUser": Setting(1, ACCEPTED, read=_flag("ExclusiveUser", "exclusive_user")),
    "ExclusiveTopo": Setting(
        1, ACCEPTED, read=_flag("ExclusiveTopo", "exclusive_topo"), since=changes.EXCLUSIVE_TOPO_SHOWN
    ),
    "Hidden": Setting(1, ACCEPTED, read=_flag("Hidden", "hidden")),
    "LLN": Setting(1, read=_flag("LLN", "least_loaded_first")),
    "RootOnly": Setting(3, ACCEPTED, read=_flag("RootOnly", "root_only")),
    "ReqResv": Setting(3, read=_flag("ReqResv", "needs_reservation")),
    "OverSubscribe": Setting(5, read=_SHARING),
    "Shared": Setting(2, read=_SHARING),
    "OverTimeLimit": _shown("over_time_limit", 5, _overtime),
    "PowerDownOnIdle": Setting(
        3, ACCEPTED, read=_flag("PowerDownOnIdle", "power_down_on_idle"), since=changes.POWER_DOWN_ON_IDLE
    ),
    "PreemptMode": Setting(3, ACCEPTED, read=_preempt_mode),
    "Priority": Setting(
        3,
        ACCEPTED,
        read=lambda _, text: dict.fromkeys(("priority_job_factor", "priority_tier"), unsigned(text)),
    ),
    "PriorityJobFactor": _shown("priority_job_factor", 3, unsigned),
    "PriorityTier": _shown("priority_tier", 3, unsigned),
    "State": Setting(2, read=_choice("State", "state", "UP, DOWN, DRAIN and INACTIVE", _partition_state)),
    "Nodes": Setting(1, read=sets("nodes")),
    "AllowGroups": _shown("allow_groups", 6, _allowed),
    "AllowAccounts": _shown("allow_accounts", 6, _allowed),
    "AllowQos": _shown("allow_qos", 6, _allowed),
    "DenyAccounts": _shown("deny_accounts", 5, _names),
    "DenyQos": _shown("deny_qos", 5, _names),
    "AllocNodes": _shown("alloc_nodes", 6, _submit_hosts),
    "Alternate": _shown("alternate", 3),
    "GraceTime": _shown("grace_time", 5, unsigned),
    "DefMemPerCPU": Setting(10, ACCEPTED, read=_memory("default_memory", "CPU")),
    "DefMemPerNode": Setting(10, ACCEPTED, read=_memory("default_memory", "Node")),
    "MaxMemPerCPU": Setting(10, ACCEPTED, read=_memory("max_memory", "CPU")),
    "MaxMemPerNode": Setting(10, ACCEPTED, read=_memory("max_memory", "Node")),
    "QoS": _shown("qos", 3),
    "JobDefaults": _shown("job_defaults", 4),
    "Topology": Setting(4, read=sets("topology"), since=changes.UPDATE_TOPOLOGY),
    "TRESBillingWeights": Setting(1, read=sets("billing_weights", or_none)),
}


def _read(console: Console, words: list[str]) -> tuple[str, PartitionChanges]:
    update = read_changes(console, words, PARTITION_SETTINGS)
    if settings := {key: update.pop(key) for key in PartitionSettings.__struct_fields__ if key in update}:
        update["settings"] = settings
    return update.pop("name", ""), cast(PartitionChanges, update)


def update_partition(console: Console, words: list[str]) -> Run[None]:
    name, update = _read(console, words)
    if not update:
        console.fail("No changes specified")
    return console.request(UpdatePartition(name, update), failure=UPDATE_FAILED)


def create_partition(console: Console, words: list[str]) -> Run[None]:
    name, update = _read(console, words)
    if name.lower() == "default":
        console.fail('PartitionName cannot be "DEFAULT".')
    return console.request(CreatePartition(name, update), failure="Error creating the partition")
