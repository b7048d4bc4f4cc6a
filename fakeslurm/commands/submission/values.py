"""Readers for the values of options. A ValueError stands for Slurm's "Invalid --NAME specification"."""

import re
from collections.abc import Callable, Container
from typing import NamedTuple, NoReturn

from fakeslurm.commands.invocation import Exit, Invocation
from fakeslurm.commands.readers import read_moment
from fakeslurm.releases import changes
from fakeslurm.syntax.arrays import parse_array
from fakeslurm.syntax.durations import UNLIMITED, parse_minutes, parse_seconds
from fakeslurm.syntax.integers import as_int32, integer_or_zero, leading_integer
from fakeslurm.syntax.signals import parse_signal
from fakeslurm.syntax.sizes import parse_count, parse_megabytes
from fakeslurm.vocabulary.job_request import MAX_NICE, WarningSignal

Reader = Callable[[Invocation, str], object]

BAD_OPTION = 255
INT_MAX = 2**31 - 1
MAX_LISTED_NODES = 65_536


def number(name: str, *, least: int = 0) -> Callable[[Invocation, str], int]:
    def read(call: Invocation, text: str) -> int:
        value, rest = leading_integer(text)
        if value is None or rest or value < least:
            call.fail(f'Invalid numeric value "{text}" for {name}.')
        if value >= INT_MAX:
            call.fail(f"Numeric argument ({value}) too large for {name}.")
        return value

    return read


def one_of(*words: str) -> Reader:
    def read(_call: Invocation, text: str) -> str:
        if text.lower() not in words:
            raise ValueError(text)
        return text.lower()

    return read


def megabytes(_call: Invocation, text: str) -> int:
    return parse_megabytes(text)


def seconds(_call: Invocation, text: str) -> int:
    return parse_seconds(text)


def time_limit(_call: Invocation, text: str) -> int:
    return parse_minutes(text) or UNLIMITED


def moment(call: Invocation, text: str) -> int:
    if not (when := read_moment(call, text)):
        raise ValueError(text)
    return when


def node_range(call: Invocation, text: str) -> tuple[int, int]:
    """MIN[-MAX]; a MAX of 0 is none."""
    if call.release.has(changes.NODE_COUNT_LISTS) and (counts := node_counts(text)):
        return counts[0], counts[-1]

    def refuse(part: str) -> NoReturn:
        call.fail(f'"{part}" is not a valid node count', BAD_OPTION)

    def count(part: str) -> int:
        """One that is too large becomes -1, or wraps around."""
        try:
            nodes = parse_count(part)
        except ValueError:
            refuse(part)
        return (
            -1 if nodes > INT_MAX and call.release.has(changes.HUGE_NODE_COUNTS_REFUSED) else as_int32(nodes)
        )

    low, dash, high = text.partition("-")
    least = count(low) if low or not dash else 1
    if least < 0 and not dash:
        refuse(text)
    least = 1 if least < 0 else least
    most = (count(high) if high else -1) if dash else least
    if most and most < least:
        call.fail(f"Maximum node count {most} is less than minimum node count {least}", BAD_OPTION)
    return least, most


def node_counts(text: str) -> tuple[int, ...]:
    """The sizes in a list such as 1,2,4 or 2-8:2, if that is what it is."""
    try:
        return parse_array(text, MAX_LISTED_NODES).indices if "," in text or ":" in text else ()
    except ValueError:
        return ()


def topology(call: Invocation, text: str) -> tuple[int, ...]:
    """SOCKETS[:CORES[:THREADS]], with 0 for any number."""
    return tuple(
        0 if part in ("", "*") else number(f"{place} arg of -B", least=1)(call, part.partition("-")[0])
        for place, part in zip(("first", "second", "third"), text.split(":"), strict=False)
    )


def switches(call: Invocation, text: str) -> str:
    number("--switches", least=1)(call, text.partition("@")[0])
    return text


def zero_or_one(name: str) -> Reader:
    def read(call: Invocation, text: str) -> int:
        if (value := number(name)(call, text)) > 1:
            raise ValueError(text)
        return value

    return read


def nice(call: Invocation, text: str) -> int:
    value = integer_or_zero(text)
    if abs(value) > MAX_NICE:
        call.fail(f"Invalid --nice value, out of range (+/- {MAX_NICE})", BAD_OPTION)
    return value


def priority(call: Invocation, text: str) -> int:
    if text.upper() == "TOP":
        return UNLIMITED - 2
    value = integer_or_zero(text)
    if value < 0:
        call.fail("Priority must be >= 0", BAD_OPTION)
    if value >= UNLIMITED - 1:
        call.fail(f"Priority must be < {UNLIMITED - 1}", BAD_OPTION)
    return value


def warning_signal(call: Invocation, text: str) -> WarningSignal:
    """[R][B]:SIGNAL[@SECONDS]"""
    is_lenient = call.command == "salloc" and call.release.has(changes.SALLOC_TAKES_BATCH_SIGNAL)
    flags = re.match("R?B?R?:" if call.command == "sbatch" or is_lenient else "R:", text, re.IGNORECASE)
    name, at, lead = text[flags.end() if flags else 0 :].partition("@")
    before, rest = leading_integer(lead) if at else (60, "")
    if rest or not 0 <= (before or 0) <= 0xFFFF:
        raise ValueError(text)
    batch_only = bool(flags and "B" in flags[0].upper())
    return WarningSignal(parse_signal(name, release=call.release), before or 0, batch_only)


MAIL_TYPES = (
    "ARRAY_TASKS", "INVALID_DEPEND", "BEGIN", "END", "FAIL", "REQUEUE", "STAGE_OUT",
    "TIME_LIMIT_50", "TIME_LIMIT_80", "TIME_LIMIT_90", "TIME_LIMIT",
)  # fmt: skip


def mail_types(_call: Invocation, text: str) -> tuple[str, ...]:
    """Unknown words are skipped, so long as one is known."""
    words = set(text.upper().split(","))
    if "NONE" in words:
        return ()
    if "ALL" in words:
        words.update(MAIL_TYPES[1:7])
    if words.isdisjoint(MAIL_TYPES):
        raise ValueError(text)
    return in_mail_order(words)


def in_mail_order(words: Container[str]) -> tuple[str, ...]:
    return tuple(name for name in MAIL_TYPES if name in words)


def open_mode(_call: Invocation, text: str) -> str:
    if text[:1].lower() not in ("a", "t"):
        raise ValueError(text)
    return text[0].lower()


def exclusive(call: Invocation, text: str) -> str:
    words = ["exclusive", "oversubscribe", "user", "mcs"]
    words += ["topo"] * call.release.has(changes.EXCLUSIVE_TOPO)
    words += ["allocation"] * call.release.has(changes.EXCLUSIVE_ALLOCATION)
    return str(one_of(*words)(call, text))


def gres(call: Invocation, text: str) -> str:
    if text.lower() in ("help", "list"):
        call.out("Valid gres options are:")
        for name in call.site.gres_names:
            call.out(f"{name}[[:type]:count]")
        raise Exit(0)
    return "none" if text.lower() == "none" else text


def stream(_call: Invocation, text: str) -> str:
    return "/dev/null" if text.lower() == "none" else text


class Distribution(NamedTuple):
    over_nodes: str | None  # block, cyclic, plane or arbitrary
    plane_size: int | None = None
    pack: bool | None = None


def distribution(call: Invocation, text: str) -> Distribution:
    """NODES[:SOCKETS[:CORES]][,Pack|NoPack], or plane=SIZE"""
    over_nodes = plane_size = pack = None
    for item in filter(None, text.lower().split(",")):
        first, *lower = item.split(":")
        if item in ("pack", "nopack"):
            pack = item == "pack"
        elif item.startswith("plane"):
            over_nodes = "plane"
            plane_size = leading_integer(item[6:] or call.env.get("SLURM_DIST_PLANESIZE", ""))[0]
            if not plane_size or plane_size < 0:
                call.error("Invalid plane size or size not specified")
                raise ValueError(text)
        elif len(lower) <= 2 and all(level in ("*", "block", "cyclic", "fcyclic") for level in lower):
            names = ("block", "cyclic") if lower else ("block", "cyclic", "arbitrary", "hostfile")
            over_nodes = next((name for name in names if name.startswith(first.strip("*"))), None)
            if not over_nodes:
                raise ValueError(text)
        else:
            raise ValueError(text)
    return Distribution("arbitrary" if over_nodes == "hostfile" else over_nodes, plane_size, pack)
