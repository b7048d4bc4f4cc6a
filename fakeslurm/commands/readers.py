"""Times and lists of hosts, which several commands read alike and complain of in the same words."""

import re

from fakeslurm.commands.invocation import Invocation, read_whole
from fakeslurm.rpc.waiting import Run
from fakeslurm.syntax import hostlist
from fakeslurm.syntax.moments import MomentError, parse_moment


def read_moment(call: Invocation, text: str, *, past: bool = False) -> int | None:
    """None if it is no time, and then it has said why."""
    try:
        return parse_moment(text, call.now, call.zone, past=past, release=call.release)
    except MomentError as error:
        call.err(str(error))
        return None


def expand_list(call: Invocation, text: str) -> list[str] | None:
    """The items of a list in the form of a host list, or None if it is none."""
    try:
        return hostlist.expand(text, release=call.release)
    except ValueError as error:
        if isinstance(error, hostlist.RangeError):
            call.error(f"_parse_single_range: Invalid range: `{error.text}'")
        return None


def read_host_file(call: Invocation, path: str) -> Run[str | None]:
    """Lines of host lists. # starts a comment, and node*3 repeats."""
    try:
        text = yield from read_whole(path)
    except OSError as error:
        call.error(f"slurm_allocate_resources error opening file {path}, {error.strerror}")
        return None
    items: list[str] = []
    for item in re.findall(r"(?:[^\s,\[]|\[[^\]\s]*\]?)+", re.sub("#.*", "", text)):
        repeated = re.fullmatch(r"(.+)\*([0-9]{1,5})", item)
        items += [repeated[1]] * int(repeated[2]) if repeated else [item]
        if len(items) > hostlist.MAX_HOSTS:
            call.error(f"{path} names more than {hostlist.MAX_HOSTS} hosts")
            return None
    if not items:
        call.error("Hostlist is empty!")
    return ",".join(items) or None
