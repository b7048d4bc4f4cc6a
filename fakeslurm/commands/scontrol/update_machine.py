"""`scontrol update`, `create` and `delete` for nodes and partitions."""

import re
from collections.abc import Callable, Mapping
from functools import partial
from typing import NoReturn

from fakeslurm.commands.call import Run
from fakeslurm.commands.options import Support
from fakeslurm.commands.scontrol.console import Console, abbreviates
from fakeslurm.commands.scontrol.settings import (
    NEW,
    Changes,
    Reader,
    Setting,
    comma_tuple,
    digits,
    or_none,
    sets,
    unsigned,
    unsupported,
    yes_or_no,
)
from fakeslurm.model import node_update, partition_control
from fakeslurm.model.errors import NotModelled, SlurmError
from fakeslurm.syntax.durations import parse_minutes
from fakeslurm.syntax.sizes import parse_count

ACCEPTED = Support.ACCEPTED
_NODE_STATES = {
    "NORESP": 3, "CANCEL_REBOOT": 3, "DRAIN": 3, "FAIL": 3, "FUTURE": 3, "RESUME": 3, "POWER_DOWN": 7,
    "POWER_DOWN_ASAP": 12, "POWER_DOWN_FORCE": 12, "POWER_UP": 7, "UNDRAIN": 3, "DOWN": 3, "IDLE": 3,
    "ALLOCATED": 3, "MIXED": 3, "UNKNOWN": 3, "ERROR": 3,
}  # fmt: skip
_BINDINGS = {
    "none": "none",
    "socket": "sockets",
    "ldom": "ldoms",
    "core": "cores",
    "thread": "threads",
    "off": None,
}


def _reject(console: Console, *messages: str) -> NoReturn:
    """22.05 then reports the failure once more, with an error number that nothing has set."""
    for message in messages:
        console.call.error(message)
    console.abort(*["slurm_update error: No error"] * (console.old and not console.quiet))


def _unquoted(text: str) -> str:
    return text.removeprefix('"').removesuffix('"')


def _node_state(console: Console, text: str) -> Changes:
    state = next((name for name, shortest in _NODE_STATES.items() if abbreviates(text, name, shortest)), None)
    if state is None:
        console.abort(
            f"Invalid input: {console.word}",
            "Request aborted",
            "Valid states are: NoResp DRAIN FAIL FUTURE RESUME POWER_DOWN POWER_UP UNDRAIN",
            "Not all states are valid given a node's prior state",
        )
    if state == "FUTURE":
        raise NotModelled("nodes in the state FUTURE")
    return {"state": state}


def _weight(console: Console, text: str) -> Changes:
    if console.old and _is_unlimited(text):
        return {"weight": 2**32 - 1}
    try:
        return {"weight": unsigned(text)}
    except ValueError:
        if not console.old:
            console.fail(f"Invalid value {console.word} for Weight")
        console.call.error(f"Weight value ({text}) is not a valid number")
        return {}


def _binding(console: Console, text: str) -> Changes:
    if text.lower().removesuffix("s") not in _BINDINGS:
        _reject(console, f"Invalid input {console.word}")
    return {"CpuBind": _BINDINGS[text.lower().removesuffix("s")]}


NODE_SETTINGS = {
    "NodeAddr": Setting(5, ACCEPTED, read=sets("NodeAddr")),
    "NodeHostName": Setting(5, ACCEPTED, read=sets("NodeHostName")),
    "NodeName": Setting(1, read=sets("names")),
    "ActiveFeatures": Setting(3, read=sets("active", comma_tuple)),
    "AvailableFeatures": Setting(3, read=sets("available", comma_tuple)),
    "Features": Setting(1, read=sets("available", comma_tuple)),
    "CpuBind": Setting(7, ACCEPTED, read=_binding),
    "Comment": Setting(1, read=sets("Comment", _unquoted), secret=True),
    "Extra": Setting(1, read=sets("Extra", _unquoted), secret=True),
    "Gres": Setting(1, read=sets("gres")),
    "InstanceId": Setting(9, read=sets("InstanceId"), since=NEW),
    "InstanceType": Setting(9, read=sets("InstanceType"), since=NEW),
    "Weight": Setting(1, read=_weight),
    "Reason": Setting(1, read=sets("reason", _unquoted), secret=True),
    "ResumeAfter": Setting(
        3, read=sets("resume_after", lambda text: -1 if text == "-1" else unsigned(text)), since=NEW
    ),
    "State": Setting(1, read=_node_state),
}


def _read(console: Console, words: list[str], table: Mapping[str, Setting]) -> Changes:
    changes: Changes = {}
    for word in words:
        console.word = word
        key, equals, text = word.partition("=")
        if not equals:
            _reject(console, f"Invalid input: {word}  Request aborted")
        if key.lower() in ("nodes+", "nodes-") and not console.old:
            key, text = key[:-1], key[-1] + text
        found = console.look_up(key, table)
        if not found and table is NODE_SETTINGS:
            unsupported(console, word)
        if not found:
            _reject(console, f"Update of this parameter is not supported: {word}\n", "Request aborted")
        try:
            changes |= found[1].read(console, text)
        except ValueError:
            _reject(console, f"Invalid {found[0]} value: {text}")
    return changes


def send(
    console: Console, rpc: str, action: Callable[[], None], prefix: str = "slurm_update error"
) -> Run[None]:
    try:
        yield from console.call.ask((rpc,), action)
    except SlurmError as error:
        console.give_up(f"{prefix}: {error.reason}")


def update_node(console: Console, words: list[str]) -> Run[None]:
    call = console.call
    changes = _read(console, words, NODE_SETTINGS)
    names = changes.pop("names", "")
    if changes.get("state") in ("DOWN", "DRAIN", "FAIL") and not changes.get("reason"):
        console.abort("You must specify a reason when DOWNING or DRAINING a node. Request denied")
    if "resume_after" in changes and changes.get("state") not in ("DOWN", "DRAIN"):
        console.abort("You can only specify a resume time when DOWNING or DRAINING a node. Request denied")
    if not changes:
        console.abort("No changes specified")
    action = partial(node_update.update, call.cluster, names, changes, uid=call.caller.uid)
    yield from send(console, "REQUEST_UPDATE_NODE", action)


def _choice(name: str, key: str, acceptable: str, convert: Callable[[str], object]) -> Reader:
    def read(console: Console, text: str) -> Changes:
        try:
            return {key: convert(text)}
        except ValueError:
            _reject(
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
            _reject(console, f"Invalid input {console.word}")

    return read


def _is_unlimited(text: str) -> bool:
    return text.upper() in ("UNLIMITED", "INFINITE")


def _limit(text: str) -> str:
    return "UNLIMITED" if _is_unlimited(text) else digits(text)


def _node_count(name: str, key: str) -> Reader:
    def read(console: Console, text: str) -> Changes:
        try:
            return {key: None if _is_unlimited(text) and key == "max_nodes" else parse_count(text)}
        except ValueError:
            console.fail(f'Invalid numeric value "{text}" for {name}.')

    return read


def _memory(own: str, other: str) -> Reader:
    return lambda _console, text: {own: str(unsigned(text, 63) or "") or None, other: None}


def _preempt_mode(console: Console, text: str) -> Changes:
    if not re.fullmatch("((off|cancel|requeue|suspend|gang|within),?)+", text, re.IGNORECASE):
        _reject(console, f"Invalid input: {console.word}")
    return {"PreemptMode": text.upper()}


def _shown(
    name: str, shortest: int, convert: Callable[[str], object] = or_none, since: tuple[int, int] = (0, 0)
) -> Setting:
    return Setting(shortest, ACCEPTED, read=sets(name, convert), since=since)


_SHARING = _choice("OverSubscribe", "OverSubscribe", "NO, EXCLUSIVE, YES:#, and FORCE:#", _sharing)
# Those that are only accepted come back from `show partition`, and change no job's fate.
PARTITION_SETTINGS = {
    "PartitionName": Setting(2, read=sets("name")),
    "MaxTime": Setting(4, read=_minutes("max_time")),
    "CpuBind": Setting(7, ACCEPTED, read=_binding),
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
    changes = _read(console, words, PARTITION_SETTINGS)
    name = changes.pop("name", "")
    if not changes:
        console.fail("No changes specified")
    action = partial(partition_control.update, console.call.cluster, name, changes)
    yield from send(console, "REQUEST_UPDATE_PARTITION", action)


def create_partition(console: Console, words: list[str]) -> Run[None]:
    changes = _read(console, words, PARTITION_SETTINGS)
    name = changes.pop("name", "")
    if name.lower() == "default":
        console.fail('PartitionName cannot be "DEFAULT".')
    action = partial(partition_control.create, console.call.cluster, name, changes)
    yield from send(console, "REQUEST_CREATE_PARTITION", action, "Error creating the partition")
