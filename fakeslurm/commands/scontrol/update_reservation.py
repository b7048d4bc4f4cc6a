"""`scontrol create` and `update` for reservations."""

import re
from collections.abc import Callable
from typing import NoReturn, cast

from fakeslurm.commands.console import Console, abbreviates
from fakeslurm.commands.options import ACCEPTED, NOT_MODELLED
from fakeslurm.commands.readers import read_moment
from fakeslurm.commands.scontrol.machine_settings import UPDATE_FAILED, reject
from fakeslurm.commands.scontrol.settings import Changes, Reader, Setting, comma_tuple, sets
from fakeslurm.releases import changes
from fakeslurm.rpc.reservations import CreateReservation, UpdateReservation
from fakeslurm.rpc.waiting import Run
from fakeslurm.syntax.durations import UNLIMITED, YEAR, parse_minutes, parse_seconds
from fakeslurm.syntax.sizes import parse_count
from fakeslurm.vocabulary.errors import NotModelled, SlurmError
from fakeslurm.vocabulary.refusals import Refusal
from fakeslurm.vocabulary.reservations import NO_FLAGS, ReservationChanges
from fakeslurm.vocabulary.reservations import ReservationFlag as Flag

_PARTITION_NOTE = (
    "Note, unless nodes are directly requested a reservation must exist in a single partition.\n"
    "If no partition is requested the default partition is assumed."
)
# Each word, how many of its letters must be given, and its flag. None is not modelled.
_FLAGS = (
    ("Maintenance", 3, Flag.MAINT),
    ("Overlap", 1, Flag.OVERLAP),
    ("Flex", 1, Flag.FLEX),
    ("Ignore_Jobs", 1, Flag.IGNORE_JOBS),
    ("Hourly", 1, Flag.HOURLY),
    ("Daily", 1, Flag.DAILY),
    ("Weekday", 1, Flag.WEEKDAY),
    ("Weekend", 1, Flag.WEEKEND),
    ("Weekly", 1, Flag.WEEKLY),
    ("Any_Nodes", 1, Flag.ANY_NODES),
    ("License_Only", 1, Flag.ANY_NODES),
    ("Static_Alloc", 1, Flag.STATIC),
    ("Part_Nodes", 2, Flag.PART_NODES),
    ("Magnetic", 3, Flag.MAGNETIC),
    ("Promiscuous", 2, Flag.MAGNETIC),
    ("Purge_Comp", 2, Flag.PURGE_COMP),
    ("Time_Float", 1, Flag.TIME_FLOAT),
    ("Replace", 1, None),
    ("Replace_Down", 8, Flag.REPLACE_DOWN),
    ("No_Hold_Jobs_After_End", 1, Flag.NO_HOLD_JOBS_AFTER_END),
    ("User_Delete", 1, Flag.USER_DELETE),
    ("First_Cores", 2, None),
    ("Force_Start", 2, None),
)


class _Mistake(Exception):
    """Its message goes before the words "No reservation created" or "No reservation update"."""


def _moment(key: str) -> Reader:
    def read(console: Console, text: str) -> Changes:
        if moment := read_moment(console.call, text):
            return {key: moment}
        raise _Mistake(f"Invalid {key} time {console.word}")

    return read


def _duration(console: Console, text: str) -> Changes:
    try:
        if text.startswith("-") and text != "-1":
            raise ValueError(text)
        minutes = parse_minutes(text)
    except ValueError:
        raise _Mistake(f"Invalid duration {console.word}") from None
    seconds = YEAR if minutes in (0, UNLIMITED) else minutes * 60
    return {"longer_by": minutes * 60 * sign} if (sign := _sign(console)) else {"duration": seconds}


def _sign(console: Console) -> int:
    """1 for KEY+=, and -1 for KEY-=."""
    return {"+": 1, "-": -1}.get(console.word.partition("=")[0][-1:], 0)


def _signed(console: Console, text: str) -> str:
    return ("", "+", "-")[_sign(console)] + text


def _names(key: str) -> Reader:
    return lambda console, text: {key: tuple(_signed(console, name) for name in comma_tuple(text))}


def _nodes(console: Console, text: str) -> Changes:
    if _sign(console) and not console.has(changes.UPDATE_SIGNS_PARSED):
        raise _Mistake("The +=/-= notation is not supported when updating nodes")
    return {"nodes": _signed(console, text)}


def _node_count(console: Console, text: str) -> Changes:
    try:
        count = parse_count(text)
    except ValueError:
        is_newer = console.has(changes.RESERVATIONS_PLACED_LIKE_JOBS)
        reject(console, f'"{text}" is not a valid node count' if is_newer else f"Invalid node count {text}")
    return {"node_count": count} if count else {}


def _flags(console: Console, text: str) -> Changes:
    found: Changes = {"flags": NO_FLAGS, "cleared_flags": NO_FLAGS}
    for item in comma_tuple(text):
        word, equals, delay = item.lstrip("+-").partition("=")
        name, flag = next(((n, f) for n, least, f in _FLAGS if abbreviates(word, n, least)), (None, None))
        is_unknown = flag is Flag.USER_DELETE and not console.has(changes.USERS_MAY_DELETE_RESERVATIONS)
        try:
            if not name or is_unknown or (equals and flag is not Flag.PURGE_COMP):
                raise ValueError(item)
            found |= {"purge_delay": parse_seconds(delay)} if equals else {}
        except ValueError:
            raise _Mistake(f"Error parsing flags {text}") from None
        if not flag:
            raise NotModelled(f"the reservation flag {name.upper()}")
        found["cleared_flags" if item[0] == "-" or _sign(console) < 0 else "flags"] |= flag
    return found


def _tres(console: Console, text: str) -> Changes:
    found: Changes = {}
    for item in comma_tuple(text):
        if not (match := re.fullmatch("(?i)(?:node|license/([^=]+))=(.*)", item)):
            raise NotModelled("reservations of parts of nodes")
        if match[1]:
            found["licenses"] = ",".join(filter(None, (found.get("licenses"), f"{match[1]}:{match[2]}")))
        else:
            found |= _node_count(console, match[2])
    return found


def _delay(console: Console, text: str) -> Changes:
    try:
        return {"max_start_delay": parse_seconds(text)}
    except ValueError:
        raise _Mistake(f"Invalid duration {console.word}") from None


def _lacking(what: str) -> Reader:
    def read(_console: Console, _text: str) -> Changes:
        raise NotModelled(what)

    return read


_FOR_PARTITIONS = changes.RESERVATIONS_FOR_PARTITIONS_AND_QOS
RESERVATION_SETTINGS = {
    "Accounts": Setting(1, read=_names("accounts")),
    "AllowedPartitions": Setting(2, NOT_MODELLED, read=_lacking("AllowedPartitions"), since=_FOR_PARTITIONS),
    "BurstBuffer": Setting(2, NOT_MODELLED, read=_lacking("burst buffers"), secret=True),
    "Comment": Setting(3, read=sets("comment"), secret=True, since=changes.RESERVATION_COMMENTS),
    "CoreCnt": Setting(5, NOT_MODELLED, read=_lacking("reservations of parts of nodes")),
    "CoreCount": Setting(5, NOT_MODELLED, read=_lacking("reservations of parts of nodes")),
    "Duration": Setting(1, read=_duration),
    "EndTime": Setting(1, read=_moment("end")),
    "Features": Setting(2, read=sets("features")),
    "Flags": Setting(2, read=_flags),
    "Groups": Setting(1, read=_names("groups")),
    "Licenses": Setting(2, read=sets("licenses")),
    "MaxStartDelay": Setting(2, ACCEPTED, read=_delay),
    "NodeCnt": Setting(5, read=_node_count),
    "NodeCount": Setting(5, read=_node_count),
    "Nodes": Setting(5, read=_nodes),
    "PartitionName": Setting(1, read=sets("partition")),
    "QOS": Setting(1, NOT_MODELLED, read=_lacking("reservations for a QOS"), since=_FOR_PARTITIONS),
    "ReservationName": Setting(1, read=sets("name")),
    "StartTime": Setting(1, read=_moment("start")),
    "TRES": Setting(1, read=_tres),
    "Users": Setting(1, read=_names("users")),
}


def _read(console: Console, words: list[str], fail: Callable[[str], NoReturn]) -> Changes:
    found: Changes = {}
    for word in words:
        console.word = word
        key, equals, text = word.partition("=")
        if not equals and abbreviates(word, "ReservationName", 3):
            continue
        if not equals and abbreviates(word, "Skip", 2):
            found["skip"] = True
            continue
        if not equals:
            raise _Mistake(f"Misformatted parameter '{word}', most options have a parameter after '='")
        if not (setting := console.look_up(key.rstrip("+-"), RESERVATION_SETTINGS)):
            raise _Mistake(f"Unknown parameter {word}")
        read = setting[1].read(console, text)
        if read.keys() & found.keys() & {"users", "groups", "accounts"}:
            fail(f"Parameter {word} specified more than once")
        found |= read | {key: found[key] | read[key] for key in found.keys() & read.keys() if "flags" in key}
    return found


def create_reservation(console: Console, words: list[str]) -> Run[None]:
    try:
        asked = _read(console, words, console.fail)
        _check_complete(console, asked)
    except _Mistake as mistake:
        console.fail(f"{mistake}.  No reservation created.")
    name = asked.pop("name", None)
    try:
        name = yield from console.call.send(CreateReservation(name, cast(ReservationChanges, asked)))
    except SlurmError as error:
        is_chosen = "nodes" not in asked or not console.has(changes.RESERVATIONS_PLACED_LIKE_JOBS)
        if (
            error.errno in (Refusal.BUSY.errno, Refusal.UNAVAILABLE.errno)
            and is_chosen
            and "partition" not in asked
        ):
            console.call.out(_PARTITION_NOTE)
        for remark in error.remarks:
            console.call.error(remark)
        console.abort(f"Error creating the reservation: {error.reason}")
    console.call.out(f"Reservation created: {name}")


def _check_complete(console: Console, asked: Changes) -> None:
    if "start" not in asked:
        raise _Mistake("A start time must be given")
    if asked.keys().isdisjoint(("end", "duration")):
        raise _Mistake("An end time or duration must be given")
    if "end" in asked and "duration" in asked and asked["start"] + asked["duration"] != asked["end"]:
        raise _Mistake("StartTime + Duration does not equal EndTime")
    if asked["start"] > asked.get("end", asked["start"]):
        raise _Mistake("Start time cannot be after end time")
    is_whole_partition = asked.get("partition") and asked.get("nodes", "ALL").upper() == "ALL"
    if Flag.PART_NODES in asked.get("flags", NO_FLAGS) and not is_whole_partition:
        raise _Mistake("PART_NODES flag requires specifying a Partition and ALL nodes")
    if not any(map(asked.get, ("nodes", "node_count", "licenses", "partition"))):
        others = "TRES" if console.has(changes.RESERVATIONS_PLACED_LIKE_JOBS) else "BurstBuffer, Licenses"
        raise _Mistake(f"CoreCnt, Nodes, NodeCnt, {others} or Watts must be specified")
    if not any(map(asked.get, ("users", "groups", "accounts"))):
        others = ", AllowedPartitions, QOS" * console.has(_FOR_PARTITIONS)
        raise _Mistake(f"Either Users/Groups{others} and/or Accounts must be specified")
    if asked.get("users") and asked.get("groups"):
        raise _Mistake(
            "Users and Groups are mutually exclusive.  You can have one or the other, but not both"
        )


def update_reservation(console: Console, words: list[str]) -> Run[None]:
    try:
        asked = _read(console, words, lambda message: reject(console, message))
    except _Mistake as mistake:
        reject(console, f"{mistake}.  No reservation update.")
    try:
        yield from console.call.send(
            UpdateReservation(asked.pop("name", ""), cast(ReservationChanges, asked))
        )
    except SlurmError as error:
        for remark in error.remarks:
            console.call.error(remark)
        if not console.has(changes.UPDATE_ERRORS_REPORTED_ONCE):
            console.call.err(f"Error updating the reservation: {error.reason}")
        console.give_up(f"{UPDATE_FAILED}: {error.reason}")
    console.call.out("Reservation updated.")
