"""From a scenario's keys to what a node is made of, and to the cluster's licences."""

import re
from contextlib import suppress

from fakeslurm.scenario.errors import ScenarioError, shown
from fakeslurm.scenario.format import ClusterSettings, Nodes
from fakeslurm.scenario.quantities import parse_numbers
from fakeslurm.scenario.reading import Misread
from fakeslurm.site.description import Gres, License, NodeConfig
from fakeslurm.site.tres import is_resource
from fakeslurm.syntax.gres import GresRequest, parse_gres

DEFAULT_CPUS = 4
MAX_CPUS = 65_533

_GRES = re.compile(r"([A-Za-z][\w.:+-]*)(?:\(S:([0-9][0-9,-]*)\))?")
_LICENSE = re.compile(r"([^:*]+)(?:[:*]([0-9]{1,9}))?")


def node_of(group: Nodes, path: str) -> NodeConfig:
    """What each node of the group is like. As in slurm.conf, the CPUs may count cores or threads."""
    per_socket = group.cores_per_socket * group.threads_per_core
    unsaid = DEFAULT_CPUS if per_socket == 1 else per_socket * group.boards
    sockets = group.sockets or max((group.cpus or unsaid) // per_socket, 1)
    cores, threads = sockets * group.cores_per_socket, sockets * per_socket
    if threads > MAX_CPUS:
        raise Misread(path, f"a node can have at most {MAX_CPUS} CPUs")
    if group.cpus not in (None, sockets, cores, threads):
        raise Misread(
            f"{path}.cpus", f"{group.cpus} is neither the node's {cores} cores nor its {threads} threads"
        )
    if sockets % group.boards:
        raise Misread(f"{path}.boards", f"{sockets} sockets cannot be shared among {group.boards} boards")
    if group.system_memory >= group.memory:
        raise Misread(f"{path}.system_memory", "leaves no memory for jobs")
    return NodeConfig(
        "",
        group.cpus or threads,
        group.memory,
        _gres(group.gres, sockets, f"{path}.gres"),
        group.features,
        cores_per_socket=group.cores_per_socket,
        threads_per_core=group.threads_per_core,
        sockets=sockets,
        boards=group.boards,
        tmp_disk=group.tmp_disk,
        weight=group.weight,
        system_memory=group.system_memory,
    )


def gres_items(text: str) -> list[str]:
    return re.findall(r"(?:\([^()]*\)|[^,\s])+", text)


def read_gres(item: str) -> tuple[GresRequest, str]:
    """A node's resource, and the list of sockets in its brackets. Raises ScenarioError."""
    with suppress(ValueError):
        if match := _GRES.fullmatch(item):
            # The count of GPUs has no unit, so gpu:16gb names a type and not billions of devices.
            lacks_count = re.fullmatch("gpu:(?![0-9]+$)[^:]+", match[1], re.IGNORECASE)
            return parse_gres(f"{match[1]}:1" if lacks_count else match[1])[0], match[2] or ""
    raise ScenarioError(f"{shown(item)} is not a resource such as gpu:2 or gpu:a100:2")


def _gres(text: str, sockets: int, path: str) -> tuple[Gres, ...]:
    try:
        return tuple(
            Gres(*gres, sockets=tuple(sorted(parse_numbers(tied, sockets - 1, "socket"))))
            for gres, tied in map(read_gres, gres_items(text))
        )
    except ScenarioError as error:
        raise Misread(path, str(error)) from None


def licenses_of(settings: ClusterSettings) -> tuple[License, ...]:
    """As in slurm.conf, a name that is given twice has both counts."""
    totals: dict[str, int] = {}
    for item in re.findall(r"[^,;\s]+", re.sub(r"\s*:\s*", ":", settings.licenses)):
        if not (match := _LICENSE.fullmatch(item)):
            raise Misread("cluster.licenses", f"{shown(item)} is not a licence such as matlab or matlab:4")
        totals[match[1]] = totals.get(match[1], 0) + int(match[2] or 1)
    return tuple(License(name, total) for name, total in totals.items())


def extra_tres_of(settings: ClusterSettings) -> tuple[str, ...] | None:
    if settings.extra_tres is None:
        return None
    names = re.findall(r"[^,\s]+", settings.extra_tres.lower())
    for name in names:
        if not is_resource(name):
            problem = f"{shown(name)} is not a resource such as gres/gpu or license/matlab"
            raise Misread("cluster.extra_tres", problem)
    return tuple(names)
