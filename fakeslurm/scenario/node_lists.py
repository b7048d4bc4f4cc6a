"""The lists of nodes in a scenario, and how long they may be."""

from collections.abc import Collection

from fakeslurm.scenario.errors import shown
from fakeslurm.scenario.reading import Misread
from fakeslurm.syntax import hostlist

MAX_NODES = 20_000


def expand(text: str, path: str) -> list[str]:
    try:
        names = hostlist.expand(text)
    except ValueError as error:
        raise Misread(path, f"{str(error)[:200]}; a cluster can have at most {MAX_NODES} nodes") from None
    if not names:
        raise Misread(path, "names no node")
    if len(names) > MAX_NODES:
        raise Misread(path, f"a cluster can have at most {MAX_NODES} nodes")
    return names


def known_nodes(text: str, nodes: Collection[str], path: str) -> list[str]:
    means_all = text == "ALL" or (text.upper() == "ALL" and text not in nodes)
    names = list(nodes) if means_all else expand(text, path)
    if stranger := next((name for name in names if name not in nodes), None):
        raise Misread(path, f"unknown node {shown(stranger)}; the nodes are {shown(hostlist.fold(nodes))}")
    return names
