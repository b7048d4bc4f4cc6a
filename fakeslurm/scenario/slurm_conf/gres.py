"""A node's generic resources: its Gres in slurm.conf, with the sockets that gres.conf ties them to."""

import re
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from fakeslurm.scenario.errors import shown
from fakeslurm.scenario.slurm_conf import values
from fakeslurm.scenario.slurm_conf.lines import Line
from fakeslurm.scenario.slurm_conf.unmodelled import OF_A_GRES, Unmodelled
from fakeslurm.scenario.slurm_conf.values import Vocabulary, value_of
from fakeslurm.syntax import hostlist

MAX_ASSIGNMENTS = 500_000  # gres.conf's lines times the nodes that each names

_COUNT = re.compile(r"([0-9]{1,15})([KMGTP]?)", re.IGNORECASE)
_VOCABULARY = Vocabulary(
    "key of gres.conf",
    ("NodeName", "AutoDetect", "Name", "Type", "File", "Files", "MultipleFiles", "Count"),
    ("Cores", "CPUs", "Flags", "Link", "Links"),
)


class Devices(NamedTuple):
    """One line of gres.conf."""

    name: str
    type: str
    cores: tuple[int, ...]


class GresConf:
    def __init__(self, lines: Iterable[Line], unmodelled: Unmodelled) -> None:
        self._everywhere: list[Devices] = []
        self._by_node: dict[str, list[Devices]] = {}
        assignments = 0
        for line in lines:
            _VOCABULARY.check(line)
            unmodelled.look_at(line, OF_A_GRES)
            if not value_of(line, "Name"):
                continue
            devices = _devices(line)
            if "nodename" not in line:
                self._everywhere.append(devices)
                continue
            names = values.read(line["nodename"], hostlist.expand)
            if (assignments := assignments + len(names)) > MAX_ASSIGNMENTS:
                raise line["nodename"].mistake(f"the lines name more than {MAX_ASSIGNMENTS} nodes in all")
            for name in names:
                self._by_node.setdefault(name, []).append(devices)

    def of(self, node: str) -> tuple[Devices, ...]:
        return tuple(self._by_node.get(node) or self._everywhere)


def _devices(line: Line) -> Devices:
    if "count" in line:
        values.read(line["count"], _count)
    cores = line.get("cores") or line.get("cpus")
    tied = tuple(values.read(cores, values.numbers)) if cores else ()
    return Devices(value_of(line, "Name").lower(), value_of(line, "Type"), tied)


def _count(text: str) -> int:
    if not (match := _COUNT.fullmatch(text)):
        raise ValueError(f"expected a count such as 4 or 16G, not {shown(text)}")
    return int(match[1]) << 10 * " KMGTP".index(match[2].upper() or " ")


def gres_text(
    text: str, found: Sequence[Devices], sockets: int, cores_per_socket: int, unmodelled: Unmodelled
) -> str:
    """As a scenario's `gres`. What a live Slurm prints already has its sockets in brackets."""
    items = []
    for item in re.findall(r"(?:\([^()]*\)|[^,\s])+", text):
        plain, bracket, rest = item.partition("(")
        name, *parts = plain.split(":")
        if "no_consume" in parts:
            parts.remove("no_consume")
            unmodelled.add("no_consume in Gres")
        if name in OF_A_GRES["Name"]:
            unmodelled.add(f"Name={name}")
        count = _count(parts.pop()) if parts and _COUNT.fullmatch(parts[-1]) else 1
        if len(parts) > 1:
            raise ValueError(f"{shown(item)} is not a resource such as gpu:2 or gpu:a100:2")
        alike = [each for each in found if each.name == name.lower() and parts in ([], [each.type])]
        tied = {core // cores_per_socket for each in alike for core in each.cores}
        listed = ",".join(str(socket) for socket in sorted(tied) if socket < sockets)
        items.append(":".join([name, *parts, str(count)]) + (f"(S:{listed})" if listed else bracket + rest))
    return ",".join(items)
