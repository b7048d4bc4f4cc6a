"""Choosing what `update`, `create` and `delete` are about, and the commands that manage the daemons."""

import os
import re
from collections.abc import Callable

from fakeslurm.commands.console import Console, Keyword, abbreviates
from fakeslurm.commands.scontrol.job_actions import tight_failure
from fakeslurm.commands.scontrol.machine_settings import UPDATE_FAILED
from fakeslurm.commands.scontrol.update_job import update_job
from fakeslurm.commands.scontrol.update_node import update_node
from fakeslurm.commands.scontrol.update_partition import create_partition, update_partition
from fakeslurm.commands.scontrol.update_reservation import create_reservation, update_reservation
from fakeslurm.commands.scontrol.update_step import update_step
from fakeslurm.releases import changes
from fakeslurm.rpc.administration import DeletePartition, UpdateNodes
from fakeslurm.rpc.daemons import SetSchedulerLogLevel, TuneController, Tuning
from fakeslurm.rpc.request import Request
from fakeslurm.rpc.reservations import DeleteReservation
from fakeslurm.rpc.waiting import Run
from fakeslurm.vocabulary.errors import NotModelled, SlurmError
from fakeslurm.vocabulary.refusals import Refusal

_LOG_LEVELS = ("quiet", "fatal", "error", "info", "verbose", "debug", "debug2", "debug3", "debug4", "debug5")


def _update_front_end(_console: Console, _words: list[str]) -> Run[None]:
    raise NotModelled("front-end nodes")


def _update_log_level(console: Console, words: list[str]) -> Run[None]:
    return set_log_level(console, ["setdebug", words[0].partition("=")[2]])


class _Entity(Keyword, frozen=True, kw_only=True):
    update: Callable[[Console, list[str]], Run[None]]


# Of the keys that name an entity, the one that comes first here decides.
_ENTITIES = {
    "JobId": _Entity(3, update=update_job),
    "JobName": _Entity(3, update=update_job),
    "StepId": _Entity(4, update=update_step),
    "ReservationName": _Entity(3, update=update_reservation),
    "NodeName": _Entity(3, update=update_node),
    "FrontendName": _Entity(2, update=_update_front_end, until=changes.FRONT_END_NODES_REMOVED),
    "PartitionName": _Entity(3, update=update_partition),
    "SlurmctldDebug": _Entity(2, update=_update_log_level),
}


def _mentions(words: list[str], name: str, shortest: int) -> bool:
    return any(abbreviates(word.partition("=")[0], name, shortest) for word in words)


def update(console: Console, words: list[str]) -> Run[None]:
    entities = (entity for name, entity in _ENTITIES.items() if _mentions(words[1:], name, entity.shortest))
    entity = next((each for each in entities if each.exists_in(console.call.release)), None)
    if entity is None:
        console.abort(
            "No valid entity in update command",
            'Input line must include "NodeName", "PartitionName", "Reservation", "JobId", '
            'or "SlurmctldDebug"',
        )
    return entity.update(console, words[1:])


def create(console: Console, words: list[str]) -> Run[None]:
    if _mentions(words[1:], "ReservationName", 3):
        return create_reservation(console, words[1:])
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
        return console.request(DeletePartition(name), failure=f"delete_partition {words[1]}")
    if abbreviates(key, "ReservationName", 3):
        return console.request(DeleteReservation(name), failure=f"delete_reservation {words[1]}")
    if not abbreviates(key, "NodeName", 3):
        console.abort(f"Invalid deletion entity: {words[1]}")
    raise NotModelled("dynamic nodes")


def set_log_level(console: Console, words: list[str]) -> Run[None]:
    if words[1].lower() not in _LOG_LEVELS and not re.fullmatch("[0-9]", words[1]):
        console.give_up(f"invalid debug level: {words[1]}")
    return _tune(console, TuneController("SET_DEBUG_LEVEL"), "slurm_set_debug_level")


def without_effect(what: Tuning, caller: str) -> Callable[[Console, list[str]], Run[None]]:
    return lambda console, _words: _tune(console, TuneController(what), caller)


def set_scheduler_log_level(console: Console, _words: list[str]) -> Run[None]:
    return _tune(console, SetSchedulerLogLevel(), "slurm_set_schedlog_level")


def _tune(console: Console, request: Request[None], caller: str) -> Run[None]:
    try:
        yield from console.call.send(request)
    except SlurmError as error:
        console.complain(tight_failure(console, caller, error.reason))


def reboot(console: Console, words: list[str]) -> None:
    if all(word.lower() == "asap" or "=" in word for word in words[1:]):
        ending = "" if console.has(changes.REBOOT_USAGE_LACKS_NEWLINE) else "\n"
        console.call.stderr.append(f"Missing node list. Specify ALL|<NodeList>{ending}")
        console.abort()
    console.call.error("RebootProgram isn't defined")
    console.complain(tight_failure(console, "scontrol_reboot_nodes", Refusal.UNSPECIFIED.reason))


def cancel_reboot(console: Console, words: list[str]) -> Run[None]:
    return console.request(UpdateNodes(words[1], {"state": "CANCEL_REBOOT"}), failure=UPDATE_FAILED)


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
