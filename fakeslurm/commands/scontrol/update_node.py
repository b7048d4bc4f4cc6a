"""`scontrol update` for nodes."""

from typing import cast

from fakeslurm.commands.console import Console, abbreviates
from fakeslurm.commands.options import ACCEPTED
from fakeslurm.commands.scontrol.machine_settings import (
    UPDATE_FAILED,
    is_unlimited,
    read_binding,
    read_changes,
)
from fakeslurm.commands.scontrol.settings import Changes, Setting, comma_tuple, sets, unsigned
from fakeslurm.releases import changes
from fakeslurm.rpc.administration import UpdateNodes
from fakeslurm.rpc.waiting import Run
from fakeslurm.vocabulary.errors import NotModelled
from fakeslurm.vocabulary.updates import NodeChanges

_NODE_STATES = {
    "NORESP": 3, "CANCEL_REBOOT": 3, "DRAIN": 3, "FAIL": 3, "FUTURE": 3, "RESUME": 3, "POWER_DOWN": 7,
    "POWER_DOWN_ASAP": 12, "POWER_DOWN_FORCE": 12, "POWER_UP": 7, "UNDRAIN": 3, "DOWN": 3, "IDLE": 3,
    "ALLOCATED": 3, "MIXED": 3, "UNKNOWN": 3,
}  # fmt: skip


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
    is_strict = console.has(changes.NODE_WEIGHT_MUST_BE_A_NUMBER)
    if not is_strict and is_unlimited(text):
        return {"weight": 2**32 - 1}
    try:
        return {"weight": unsigned(text)}
    except ValueError:
        if is_strict:
            console.fail(f"Invalid value {console.word} for Weight")
        console.call.error(f"Weight value ({text}) is not a valid number")
        return {}


NODE_SETTINGS = {
    "NodeAddr": Setting(5, ACCEPTED, read=sets("address")),
    "NodeHostName": Setting(5, ACCEPTED, read=sets("host_name")),
    "NodeName": Setting(1, read=sets("names")),
    "ActiveFeatures": Setting(3, read=sets("active", comma_tuple)),
    "AvailableFeatures": Setting(3, read=sets("available", comma_tuple)),
    "Features": Setting(1, read=sets("available", comma_tuple)),
    "CpuBind": Setting(7, ACCEPTED, read=read_binding),
    "Comment": Setting(1, read=sets("comment", _unquoted), secret=True),
    "Extra": Setting(1, read=sets("extra", _unquoted), secret=True),
    "Gres": Setting(1, read=sets("gres")),
    "InstanceId": Setting(9, read=sets("instance_id"), since=changes.NODE_INSTANCES),
    "InstanceType": Setting(9, read=sets("instance_type"), since=changes.NODE_INSTANCES),
    "Weight": Setting(1, read=_weight),
    "Reason": Setting(1, read=sets("reason", _unquoted), secret=True),
    "ResumeAfter": Setting(
        3,
        read=sets("resume_after", lambda text: -1 if text == "-1" else unsigned(text)),
        since=changes.NODE_RESUME_AFTER,
    ),
    "Topology": Setting(4, read=sets("topology"), since=changes.UPDATE_TOPOLOGY),
    "State": Setting(1, read=_node_state),
}


def update_node(console: Console, words: list[str]) -> Run[None]:
    update = read_changes(console, words, NODE_SETTINGS, of_node=True)
    names = update.pop("names", "")
    if update.get("state") in ("DOWN", "DRAIN", "FAIL") and not update.get("reason"):
        console.abort("You must specify a reason when DOWNING or DRAINING a node. Request denied")
    if "resume_after" in update and update.get("state") not in ("DOWN", "DRAIN"):
        console.abort("You can only specify a resume time when DOWNING or DRAINING a node. Request denied")
    if not update:
        console.abort("No changes specified")
    yield from console.request(UpdateNodes(names, cast(NodeChanges, update)), failure=UPDATE_FAILED)
