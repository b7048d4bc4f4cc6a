"""A node's generic resources: its Gres in slurm.conf, with the sockets that gres.conf ties them to."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from fakeslurm.scenario.errors import shown
from fakeslurm.scenario.resources import gres_items, read_gres
from fakeslurm.scenario.slurm_conf import values
from fakeslurm.scenario.slurm_conf.lines import Line
from fakeslurm.scenario.slurm_conf.unmodelled import OF_A_GRES, Unmodelled
from fakeslurm.scenario.slurm_conf.values import Vocabulary, value_of
from fakeslurm.syntax import hostlist
from fakeslurm.syntax.gres import parse_gres

MAX_ASSIGNMENTS = 500_000  # gres.conf's lines times the nodes that each names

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
        values.read(line["count"], _check_count)
    cores = line.get("cores") or line.get("cpus")
    tied = tuple(values.read(cores, values.numbers)) if cores else ()
    return Devices(value_of(line, "Name").lower(), value_of(line, "Type"), tied)


def _check_count(text: str) -> None:
    """slurm.conf's count is the one that is used."""
    if [each.type for each in parse_gres(f"any:{text}")] != [None]:
        raise ValueError(f"expected a count such as 4 or 16G, not {shown(text)}")


def gres_text(
    text: str, found: Sequence[Devices], sockets: int, cores_per_socket: int, unmodelled: Unmodelled
) -> str:
    """As a scenario's `gres`. What a live Slurm prints already has its sockets in brackets."""
    items = []
    for item in gres_items(text):
        if ":no_consume" in item:
            unmodelled.add("no_consume in Gres")
        (name, kind, count), shown_sockets = read_gres(item.replace(":no_consume", ""))
        if name in OF_A_GRES["Name"]:
            unmodelled.add(f"Name={name}")
        alike = [each for each in found if each.name == name.lower() and kind in (None, each.type)]
        tied = {core // cores_per_socket for each in alike for core in each.cores}
        listed = ",".join(str(socket) for socket in sorted(tied) if socket < sockets) or shown_sockets
        items.append(":".join(filter(None, (name, kind, str(count)))) + (f"(S:{listed})" if listed else ""))
    return ",".join(items)
