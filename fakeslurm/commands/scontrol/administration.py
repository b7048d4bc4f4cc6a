"""Choosing what `update`, `create` and `delete` are about, and the commands that manage the daemons."""

import os
import re
from collections.abc import Callable
from functools import partial
from typing import NoReturn

from fakeslurm.commands.console import Console, abbreviates
from fakeslurm.commands.scontrol.machine_settings import UPDATE_FAILED
from fakeslurm.commands.scontrol.update_job import update_job
from fakeslurm.commands.scontrol.update_node import update_node
from fakeslurm.commands.scontrol.update_partition import create_partition, update_partition
from fakeslurm.commands.scontrol.update_step import update_step
from fakeslurm.model.control import node_update, partition_control
from fakeslurm.rpc.waiting import Run
from fakeslurm.vocabulary.errors import NotModelled
from fakeslurm.vocabulary.refusals import Refusal

_LOG_LEVELS = ("quiet", "fatal", "error", "info", "verbose", "debug", "debug2", "debug3", "debug4", "debug5")


def _refuse(refusal: Refusal) -> NoReturn:
    raise refusal.error()


def _update_reservation(console: Console, _words: list[str]) -> Run[None]:
    """There are none, and none can be made."""
    if console.old:
        console.call.err(f"Error updating the reservation: {Refusal.RESERVATION.reason}")
    yield from console.send(
        "REQUEST_UPDATE_RESERVATION", partial(_refuse, Refusal.RESERVATION), failure=UPDATE_FAILED
    )


def _update_front_end(_console: Console, _words: list[str]) -> Run[None]:
    raise NotModelled("front-end nodes")


def _update_log_level(console: Console, words: list[str]) -> Run[None]:
    return set_log_level(console, ["setdebug", words[0].partition("=")[2]])


# Of the keys that name an entity, the one that comes first here decides.
_ENTITIES: list[tuple[str, int, Callable[[Console, list[str]], Run[None]]]] = [
    ("JobId", 3, update_job),
    ("JobName", 3, update_job),
    ("StepId", 4, update_step),
    ("ReservationName", 3, _update_reservation),
    ("NodeName", 3, update_node),
    ("FrontendName", 2, _update_front_end),
    ("PartitionName", 3, update_partition),
    ("SlurmctldDebug", 2, _update_log_level),
]


def _mentions(words: list[str], name: str, shortest: int) -> bool:
    return any(abbreviates(word.partition("=")[0], name, shortest) for word in words)


def update(console: Console, words: list[str]) -> Run[None]:
    handler = next((run for name, shortest, run in _ENTITIES if _mentions(words[1:], name, shortest)), None)
    if handler is None:
        console.abort(
            "No valid entity in update command",
            'Input line must include "NodeName", "PartitionName", "Reservation", "JobId", '
            'or "SlurmctldDebug"',
        )
    return handler(console, words[1:])


def create(console: Console, words: list[str]) -> Run[None]:
    if _mentions(words[1:], "ReservationName", 3):
        raise NotModelled("reservations")
    if _mentions(words[1:], "NodeName", 3) and not _mentions(words[1:], "PartitionName", 3):
        raise NotModelled("dynamic nodes")
    if not _mentions(words[1:], "PartitionName", 3):
        console.fail(f"Invalid creation entity: {words[1]}")
    return create_partition(console, words[1:])


def delete(console: Console, words: list[str]) -> Run[None]:
    key, equals, name = words[1].partition("=")
    if len(words) != (2 if equals else 3):
        console.fail("Proper format is 'delete <ENTITY>=<ID>' or 'delete <ENTITY> <ID>'")
    name = name if equals else words[2]
    if abbreviates(key, "PartitionName", 3):
        action = partial(partition_control.delete, console.call.cluster, name)
        return console.send("REQUEST_DELETE_PARTITION", action, failure=f"delete_partition {words[1]}")
    if abbreviates(key, "ReservationName", 3):
        refuse = partial(_refuse, Refusal.RESERVATION)
        return console.send("REQUEST_DELETE_RESERVATION", refuse, failure=f"delete_reservation {words[1]}")
    if not abbreviates(key, "NodeName", 3):
        console.abort(f"Invalid deletion entity: {words[1]}")
    raise NotModelled("dynamic nodes")


def set_log_level(console: Console, words: list[str]) -> Run[None]:
    if words[1].lower() not in _LOG_LEVELS and not re.fullmatch("[0-9]", words[1]):
        console.give_up(f"invalid debug level: {words[1]}")
    return console.send("REQUEST_SET_DEBUG_LEVEL", failure="slurm_set_debug_level error")


def without_effect(rpc: str, caller: str) -> Callable[[Console, list[str]], Run[None]]:
    """A request that changes only what no client sees."""
    return lambda console, _words: console.send(rpc, failure=f"{caller} error")


def set_scheduler_log_level(console: Console, _words: list[str]) -> Run[None]:
    refuse = partial(_refuse, Refusal.DISABLED)
    return console.send("REQUEST_SET_SCHEDLOG_LEVEL", refuse, failure="slurm_set_schedlog_level error")


def reboot(console: Console, words: list[str]) -> None:
    if len(words) < 2:
        console.abort("Missing node list. Specify ALL|<NodeList>")
    console.call.error("RebootProgram isn't defined")
    console.complain(f"scontrol_reboot_nodes error: {Refusal.UNSPECIFIED.reason}")


def cancel_reboot(console: Console, words: list[str]) -> Run[None]:
    call = console.call
    action = partial(
        node_update.update, call.cluster, words[1], {"state": "CANCEL_REBOOT"}, uid=call.caller.uid
    )
    return console.send("REQUEST_UPDATE_NODE", action, failure=UPDATE_FAILED)


def token(console: Console, _words: list[str]) -> None:
    """The cluster has no JWT plugin."""
    if console.old:
        console.abort("Error fetching token")
    console.fail("slurm_fetch_token: error with request: Required plugin type not loaded or initialized")


def describe_error(console: Console, words: list[str]) -> None:
    if len(words) != 2:
        console.abort(f"one arguments required for keyword:{words[0]}")
    if not re.fullmatch("-?[0-9]{1,9}", words[1]):
        console.abort(f"numeric arguments required for keyword:{words[0]}")
    number = int(words[1])
    known = {0: "No error"} | {refusal.errno: refusal.reason for refusal in Refusal}
    if number not in known and 1000 <= number < 12000:
        raise NotModelled("the text of this error number")
    console.call.out(known.get(number) or os.strerror(number))
