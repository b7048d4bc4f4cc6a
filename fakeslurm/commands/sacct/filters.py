"""The options that keep only some jobs: how each reads its value, and what it adds to the query."""

import re
from collections.abc import Callable, Collection, Iterable, Mapping
from typing import Any

from fakeslurm.commands.invocation import Exit, Invocation
from fakeslurm.commands.sacct import lines
from fakeslurm.commands.sacct.reasons import reasons_of
from fakeslurm.releases import changes
from fakeslurm.rpc.accounting_query import AccountingQuery, Choice, Measure
from fakeslurm.syntax.durations import parse_minutes
from fakeslurm.syntax.integers import integer_or_zero
from fakeslurm.syntax.sizes import parse_count

Reader = Callable[[Invocation, str], list[Any]]

_EVERY = ("-1", "all")


def split_list(text: str) -> list[str]:
    """The items between commas. A list may stand in quotes, and quotes inside it become backticks."""
    if text[:1] in ("'", '"'):
        text = text[1:].partition(text[0])[0]
    return [item for item in re.sub("['\"]", "`", text).split(",") if item]


def _words(_call: Invocation, text: str) -> list[str]:
    return [word.lower() for word in split_list(text) or [""]]


def _read_users(call: Invocation, text: str) -> list[int | None]:
    return [None] if text == "-1" else _read_ids(call, text, "user", call.users.find_user)


def _read_groups(call: Invocation, text: str) -> list[int | None]:
    return _read_ids(call, text, "group", call.users.find_group)


def _read_ids(call: Invocation, text: str, kind: str, find: Callable[[str], int | None]) -> list[int | None]:
    ids: list[int | None] = []
    for word in split_list(text):
        if (number := find(word)) is None:
            call.fail(f"Invalid {kind} id: {word}")
        ids.append(number)
    if not ids:
        raise Exit(1)
    return ids


def _read_clusters(call: Invocation, text: str) -> list[str | None]:
    return [None] if text.lower() in _EVERY else [*_words(call, text)]


def _read_associations(call: Invocation, text: str) -> list[int]:
    words = split_list(text)
    if call.release.has(changes.SACCT_CHECKS_FILTERS) and not all(word.isdigit() for word in words):
        call.fail("Failed to unpack DBD_GET_JOBS_COND message")
    return [integer_or_zero(word) for word in words]


def _read_flags(call: Invocation, text: str) -> list[str]:
    known = ("None", "SchedSubmit", "SchedMain", "SchedBackfill", "StartReceived")
    flags = []
    for word in split_list(text):
        flag = next((flag for flag in known if lines.spell_flag(call, flag).lower() in word.lower()), None)
        if flag is None:
            call.fail(f"str_2_job_flags: Invalid job flag {word}")
        flags.append(flag)
    return flags


def _read_reasons(call: Invocation, text: str) -> list[str]:
    known = {reason.lower() for reason in reasons_of(call.release)}
    for word in split_list(text):
        if word.lower() not in known:
            call.fatal(f"unrecognized job reason value '{word}'")
    return _words(call, text)


def _range_reader(what: str) -> Reader:
    def read(call: Invocation, text: str) -> list[tuple[int, int]]:
        lowest, dash, highest = text.partition("-")
        try:
            return [(parse_count(lowest), parse_count(highest if dash else lowest))]
        except ValueError:
            call.fail(f'Invalid numeric value "{text}" for requested {what} range.')

    return read


def _read_limit(call: Invocation, text: str) -> list[int]:
    try:
        minutes = parse_minutes(text)
    except ValueError:
        minutes = 0
    if not minutes:
        call.fatal("Invalid time limit specification")
    return [minutes]


FILTERS: dict[str, Reader] = {
    "accounts": _words,
    "associations": _read_associations,
    "clusters": _read_clusters,
    "constraints": _words,
    "flags": _read_flags,
    "gid": _read_groups,
    "ncpus": _range_reader("cpu"),
    "nnodes": _range_reader("node"),
    "partition": _words,
    "qos": _words,
    "reason": _read_reasons,
    "timelimit-max": _read_limit,
    "timelimit-min": _read_limit,
    "uid": _read_users,
    "wckeys": _words,
}
_CHOICES: dict[str, Choice] = {
    "accounts": "account",
    "associations": "association",
    "gid": "gid",
    "partition": "partition",
    "qos": "qos",
    "reason": "reason",
    "uid": "uid",
    "wckeys": "wckey",
}


def narrow(query: AccountingQuery, given: Mapping[str, list[Any]]) -> None:
    """`given` has the values of every use of each option. None among them stands for any."""
    given = {name: values for name, values in given.items() if None not in values}
    query.one_of = {_CHOICES[name]: set(values) for name, values in given.items() if name in _CHOICES}
    query.clusters, query.flags = given.get("clusters"), given.get("flags")
    query.constraints = given.get("constraints", ())
    ranges: dict[Measure, tuple[int, int]] = {
        "cpus": given.get("ncpus", [(0, 0)])[-1],
        "nodes": given.get("nnodes", [(0, 0)])[-1],
        "time_limit": (given.get("timelimit-min", [0])[-1], given.get("timelimit-max", [0])[-1]),
    }
    query.between = {
        name: (lowest, highest or lowest) for name, (lowest, highest) in ranges.items() if lowest
    }


def are_known_qos(call: Invocation, names: Iterable[object], known: Collection[str]) -> bool:
    """It complains of the first that is unknown."""
    for name in names:
        if name not in known:
            call.error(f"You gave a bad qos '{name}'. Valid QOS's are {','.join(known)}")
            return False
    return True
