"""`scontrol show`."""

from collections.abc import Callable
from functools import partial

from fakeslurm.commands.console import Console, Keyword
from fakeslurm.commands.invocation import read_whole
from fakeslurm.commands.options import ACCEPTED, NOT_MODELLED
from fakeslurm.commands.readers import expand_list
from fakeslurm.commands.scontrol.configuration import show_config
from fakeslurm.commands.scontrol.documents import print_listing
from fakeslurm.commands.scontrol.named_records import print_named
from fakeslurm.commands.scontrol.node_record import node_lines
from fakeslurm.commands.scontrol.partition_record import partition_lines
from fakeslurm.commands.scontrol.reservation_record import show_licenses, show_reservations
from fakeslurm.commands.scontrol.show_jobs import show_jobs, show_resources, show_steps
from fakeslurm.releases import changes
from fakeslurm.rpc.load_nodes import LoadNodes, LoadPartitions, LoadTopology
from fakeslurm.rpc.waiting import Run
from fakeslurm.syntax import hostlist
from fakeslurm.vocabulary.errors import NotModelled
from fakeslurm.vocabulary.refusals import Refusal

Shower = Callable[[Console, str | None], Run[None] | None]


def show(console: Console, words: list[str]) -> Run[None]:
    word, equals, value = words[1].partition("=")
    found = console.look_up(word, ENTITIES)
    if len(words) > 3 and not (found and found[1].takes_more):
        console.give_up(f"too many arguments for keyword:{words[0]}")
    if not found:
        blank = "" if console.has(changes.NO_BLANK_AFTER_INVALID_ENTITY) else " "
        console.give_up(f"invalid entity:{words[1]} for keyword:{words[0]}{blank}")
    name, entity = found
    if not entity.show:
        raise NotModelled(f"show {name}")
    has_document = name in ("config", "resources") and console.has(changes.CONFIGURATION_DOCUMENTS)
    if console.serialization and has_document:
        raise NotModelled(f"--{console.serialization.language} show {name}")
    yield from entity.show(console, value if equals else next(iter(words[2:]), None)) or ()


def _nodes(console: Console, text: str | None) -> Run[None]:
    nodes = yield from console.request(LoadNodes(), failure="slurm_load_node error")
    names = list(nodes) if text is None else expand_list(console.call, text)
    if console.serialization:
        print_listing(console, "nodes", [nodes[name] for name in names or () if name in nodes])
    if names is None:
        console.complain(f"unable to parse node list {text}")
        console.fail("hostlist_shift_dims: no hostlist given")
    for name in () if console.serialization else names:
        if name in nodes:
            console.print_record(node_lines(console, nodes[name]))
        else:
            console.not_found(f"Node {name} not found")


def _partitions(console: Console, name: str | None) -> Run[None]:
    loaded = yield from console.request(
        LoadPartitions(console.hidden_too), failure="slurm_load_partitions error"
    )
    print_named(console, "partition", loaded, name, partition_lines)


def _topology(console: Console, name: str | None) -> Run[None]:
    yield from console.request(LoadTopology(), failure="slurm_load_topo error")
    if console.has(changes.NAMED_TOPOLOGIES):
        if name not in (None, "default") and "=" not in (name or ""):
            console.call.err(f"slurm_load_topo error: {Refusal.TOPOLOGY.reason}")
    elif not console.has(changes.NO_TOPOLOGY_IS_NO_ERROR):
        console.call.error(
            f"Topology information contains no switch or node named {name}"
            if name
            else "No topology information available"
        )


def _topology_file(console: Console, _value: str | None) -> Run[None]:
    yield from console.request(LoadTopology(), failure="slurm_load_topo error")
    kinds = (f"  {kind}: {{}}" for kind in ("block", "flat", "ring", "torus3d", "tree"))
    for line in "%YAML 1.1", "---", "- topology: default", "  cluster_default: false", *kinds, "...":
        console.call.out(line)


def _aliases(console: Console, host: str | None) -> None:
    if host == "localhost":
        names = (node.name for node in console.call.site.nodes)
        console.call.out(" ".join(sorted(names, key=hostlist.sort_key)))


def _hostnames(console: Console, text: str | None) -> None:
    call = console.call
    text = call.env.get("SLURM_NODELIST") if text is None else text
    if text is None:
        call.error("host list is empty")
    elif (names := expand_list(call, text)) is None:
        call.err(f"Invalid hostlist: {text}")
    else:
        call.stdout += (f"{name}\n" for name in names)


def _hostlist(console: Console, text: str | None, *, sort: bool = False) -> Run[None]:
    if text is None:
        console.abort("invalid encode argument")
    is_stdin = text == "-" and console.has(changes.HOSTLIST_FROM_STDIN)
    if is_stdin or text.startswith("/"):
        try:
            text = ",".join((yield from read_whole(None if is_stdin else text)).split())
        except OSError as error:
            if is_stdin or isinstance(error, IsADirectoryError):
                console.abort(f"Error reading {'/dev/stdin' if is_stdin else text}")
            console.abort(f"Can not open {text}")
    names = expand_list(console.call, text)
    if names is None:
        console.abort(f"Invalid hostlist: {text}")
    console.call.out(hostlist.fold(sorted(names, key=hostlist.sort_key) if sort else names))


def _nothing(_console: Console, _value: str | None) -> None:
    """For a subsystem that the cluster is without, as was the recorded one."""


class Entity(Keyword, frozen=True, kw_only=True):
    show: Shower | None = None
    takes_more: bool = False


ENTITIES = {
    "aliases": Entity(1, show=_aliases),
    "assoc_mgr": Entity(2, NOT_MODELLED, takes_more=True),
    "bbstat": Entity(2, ACCEPTED, show=_nothing, takes_more=True),
    "burstbuffer": Entity(2, ACCEPTED, show=_nothing),
    "cache": Entity(2, NOT_MODELLED, takes_more=True),
    "config": Entity(1, show=show_config),
    "daemons": Entity(1, show=lambda console, _: console.call.out("slurmctld slurmd")),
    "dwstat": Entity(2, ACCEPTED, show=_nothing, takes_more=True),
    "federations": Entity(1, ACCEPTED, show=_nothing),
    "frontendname": Entity(
        1,
        show=lambda console, _: console.inform("No nodes in the system"),
        until=changes.FRONT_END_NODES_REMOVED,
    ),
    "hostlist": Entity(5, show=_hostlist),
    "hostlistsorted": Entity(9, show=partial(_hostlist, sort=True)),
    "hostnames": Entity(5, show=_hostnames),
    "jobs": Entity(1, show=show_jobs),
    "jobid": Entity(1, show=show_jobs),
    "licenses": Entity(2, show=show_licenses),
    "nodes": Entity(1, show=_nodes),
    "partitions": Entity(2, show=_partitions),
    "partitionname": Entity(2, show=_partitions),
    "reservations": Entity(1, show=show_reservations),
    "reservationname": Entity(1, show=show_reservations),
    "resources": Entity(4, show=show_resources, since=changes.SHOW_RESOURCES),
    "slurmd": Entity(2, NOT_MODELLED),
    "steps": Entity(2, show=show_steps),
    "topology": Entity(1, show=_topology),
    "topoconf": Entity(5, show=_topology_file, since=changes.NAMED_TOPOLOGIES),
}
