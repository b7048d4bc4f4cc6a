"""From a scenario's keys to what a node is made of, and to the cluster's licences."""

import re

from fakeslurm.scenario.errors import shown
from fakeslurm.scenario.format import ClusterSettings, Nodes
from fakeslurm.scenario.reading import Misread
from fakeslurm.site.description import Gres, License, NodeConfig
from fakeslurm.site.tres import is_resource

DEFAULT_CPUS = 4
MAX_CPUS = 65_533

_GRES = re.compile(
    r"([A-Za-z][\w.-]*)(?::((?![0-9]+(?:$|\())[\w.-]+))?(?::([0-9]{1,15}))?(?:\(S:([0-9][0-9,-]*)\))?"
)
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


def _gres(text: str, sockets: int, path: str) -> tuple[Gres, ...]:
    found = []
    for item in re.findall(r"(?:\([^()]*\)|[^,\s])+", text):
        if not (match := _GRES.fullmatch(item)):
            raise Misread(path, f"{shown(item)} is not a resource such as gpu:2 or gpu:a100:2")
        tied = _sockets(match[4], sockets, path) if match[4] else ()
        found.append(Gres(match[1], match[2], int(match[3] or 1), sockets=tied))
    return tuple(found)


def _sockets(text: str, sockets: int, path: str) -> tuple[int, ...]:
    found: set[int] = set()
    for item in text.split(","):
        match = re.fullmatch(r"([0-9]{1,5})(?:-([0-9]{1,5}))?", item)
        if not match or not int(match[1]) <= int(match[2] or match[1]) < sockets:
            raise Misread(path, f"{shown(item)} is not among the node's sockets, 0 to {sockets - 1}")
        found.update(range(int(match[1]), int(match[2] or match[1]) + 1))
    return tuple(sorted(found))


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
