"""`scontrol update` for nodes."""

from functools import partial

from fakeslurm.commands.console import Console, abbreviates
from fakeslurm.commands.options import ACCEPTED
from fakeslurm.commands.scontrol.machine_settings import (
    UPDATE_FAILED,
    is_unlimited,
    read_binding,
    read_changes,
)
from fakeslurm.commands.scontrol.settings import Changes, Setting, comma_tuple, sets, unsigned
from fakeslurm.model.control import node_update
from fakeslurm.releases import NEW
from fakeslurm.rpc.waiting import Run
from fakeslurm.vocabulary.errors import NotModelled

_NODE_STATES = {
    "NORESP": 3, "CANCEL_REBOOT": 3, "DRAIN": 3, "FAIL": 3, "FUTURE": 3, "RESUME": 3, "POWER_DOWN": 7,
    "POWER_DOWN_ASAP": 12, "POWER_DOWN_FORCE": 12, "POWER_UP": 7, "UNDRAIN": 3, "DOWN": 3, "IDLE": 3,
    "ALLOCATED": 3, "MIXED": 3, "UNKNOWN": 3, "ERROR": 3,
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
    if console.old and is_unlimited(text):
        return {"weight": 2**32 - 1}
    try:
        return {"weight": unsigned(text)}
    except ValueError:
        if not console.old:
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
    "InstanceId": Setting(9, read=sets("instance_id"), since=NEW),
    "InstanceType": Setting(9, read=sets("instance_type"), since=NEW),
    "Weight": Setting(1, read=_weight),
    "Reason": Setting(1, read=sets("reason", _unquoted), secret=True),
    "ResumeAfter": Setting(
        3, read=sets("resume_after", lambda text: -1 if text == "-1" else unsigned(text)), since=NEW
    ),
    "State": Setting(1, read=_node_state),
}


def update_node(console: Console, words: list[str]) -> Run[None]:
    call = console.call
    changes = read_changes(console, words, NODE_SETTINGS, of_node=True)
    names = changes.pop("names", "")
    if changes.get("state") in ("DOWN", "DRAIN", "FAIL") and not changes.get("reason"):
        console.abort("You must specify a reason when DOWNING or DRAINING a node. Request denied")
    if "resume_after" in changes and changes.get("state") not in ("DOWN", "DRAIN"):
        console.abort("You can only specify a resume time when DOWNING or DRAINING a node. Request denied")
    if not changes:
        console.abort("No changes specified")
    action = partial(node_update.update, call.cluster, names, changes, uid=call.caller.uid)
    yield from console.send("REQUEST_UPDATE_NODE", action, failure=UPDATE_FAILED)
