"""The options that keep only some jobs: how each reads its value, and the test that it becomes."""

import re
from collections.abc import Callable
from typing import Any, NamedTuple

from fakeslurm.commands.invocation import Exit, Invocation
from fakeslurm.commands.sacct import lines
from fakeslurm.commands.sacct.query import Test
from fakeslurm.commands.sacct.reasons import REASONS
from fakeslurm.model.accounting.store import Attempt
from fakeslurm.syntax.durations import parse_minutes
from fakeslurm.syntax.integers import leading_integer
from fakeslurm.syntax.sizes import parse_count

Reader = Callable[[Invocation, str], list[Any]]
Builder = Callable[[Invocation, list[Any]], Test | None]

_EVERY = ("-1", "all")


class Filter(NamedTuple):
    read: Reader
    test: Builder  # gets the values of every use of the option


def split_list(text: str) -> list[str]:
    """The items between commas. A list may stand in quotes, and quotes inside it become backticks."""
    if text[:1] in ("'", '"'):
        text = text[1:].partition(text[0])[0]
    return [item for item in re.sub("['\"]", "`", text).split(",") if item]


def _words(_call: Invocation, text: str) -> list[str]:
    return [word.lower() for word in split_list(text) or [""]]


def _one_of(value_of: Callable[[Invocation, Attempt], object]) -> Builder:
    def build(call: Invocation, values: list[Any]) -> Test | None:
        wanted = set(values)
        return None if None in wanted else lambda attempt: value_of(call, attempt) in wanted

    return build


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
    if not call.release.is_old and not all(word.isdigit() for word in words):
        call.fail("Failed to unpack DBD_GET_JOBS_COND message")
    return [leading_integer(word)[0] or 0 for word in words]


def _read_qos(call: Invocation, text: str) -> list[str]:
    for word in split_list(text):
        if not call.site.qos_named(word) and call.cluster.accounting.enabled:
            call.error(
                f"You gave a bad qos '{word}'. Valid QOS's are {','.join(qos.name for qos in call.site.qos)}"
            )
            call.fatal("problem processing qos list")
    return _words(call, text)


def _read_flags(call: Invocation, text: str) -> list[str]:
    known = ("None", "SchedSubmit", "SchedMain", "SchedBackfill", lines.start_received(call))
    flags = []
    for word in split_list(text):
        flag = next((flag for flag in known if flag.lower() in word.lower()), None)
        if flag is None:
            call.fail(f"str_2_job_flags: Invalid job flag {word}")
        flags.append(flag)
    return flags


def _has_flag(call: Invocation, flags: list[str]) -> Test:
    return lambda attempt: any(flag in flags for flag in lines.flags_of(call, attempt.row))


def _read_reasons(call: Invocation, text: str) -> list[str]:
    known = {reason.lower() for reason in REASONS}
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


def _in_range(count_of: Callable[[Attempt], int]) -> Builder:
    def build(_call: Invocation, ranges: list[tuple[int, int]]) -> Test | None:
        lowest, highest = ranges[-1]
        return (lambda attempt: lowest <= count_of(attempt) <= (highest or lowest)) if lowest else None

    return build


def _read_limit(call: Invocation, text: str) -> list[int]:
    try:
        minutes = parse_minutes(text)
    except ValueError:
        minutes = 0
    if not minutes:
        call.fatal("Invalid time limit specification")
    return [minutes]


def _has_constraints(_call: Invocation, words: list[str]) -> Test:
    return lambda attempt: all(word in (attempt.row.request.constraint or "").lower() for word in words)


FILTERS = {
    "accounts": Filter(_words, _one_of(lambda _, attempt: attempt.row.request.account.lower())),
    "associations": Filter(
        _read_associations, _one_of(lambda call, a: call.site.association_of(a.row.request.uid).id)
    ),
    "clusters": Filter(_read_clusters, _one_of(lambda call, _: call.site.name.lower())),
    "constraints": Filter(_words, _has_constraints),
    "flags": Filter(_read_flags, _has_flag),
    "gid": Filter(_read_groups, _one_of(lambda _, attempt: attempt.row.request.gid)),
    "ncpus": Filter(_range_reader("cpu"), _in_range(lambda a: sum(s.cpus for s in a.row.allocation))),
    "nnodes": Filter(_range_reader("node"), _in_range(lambda attempt: len(attempt.row.allocation))),
    "partition": Filter(_words, _one_of(lambda _, attempt: attempt.row.partition.lower())),
    "qos": Filter(_read_qos, _one_of(lambda _, attempt: attempt.row.request.qos.lower())),
    "reason": Filter(_read_reasons, _one_of(lambda _, attempt: lines.reason_of(attempt).lower())),
    "timelimit-max": Filter(_read_limit, lambda _call, _limits: None),  # only ends timelimit-min's range
    "timelimit-min": Filter(_read_limit, _in_range(lambda attempt: lines.time_limit_of(attempt.row) or 0)),
    "uid": Filter(_read_users, _one_of(lambda _, attempt: attempt.row.request.uid)),
    "wckeys": Filter(_words, _one_of(lambda _, attempt: (attempt.row.request.details.wckey or "").lower())),
}
