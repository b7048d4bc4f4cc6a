"""Nodes, partitions, and the shares of them that jobs hold."""

from collections.abc import Iterator, KeysView

from msgspec import Struct, field

from fakeslurm.site.description import Gres, NodeConfig, Site
from fakeslurm.site.partition_settings import PartitionSettings
from fakeslurm.syntax import hostlist

_NO_SETTINGS = PartitionSettings()


class Node(Struct, eq=False):
    config: NodeConfig
    name: str
    bit: int  # sets of nodes are integers, so that a large cluster is searched a word at a time
    features: tuple[str, ...]
    last_busy: float
    available_features: tuple[str, ...] = ()  # `features` are the active ones among these
    used_cpus: int = 0
    used_memory: int = 0
    used_cores: int = 0  # a set, as in `Share`
    cores_used_again: tuple[int, ...] = ()  # a core is in one of these sets for each further job that has it
    shares: dict[int, "Share"] = field(default_factory=dict)  # by job id
    down: bool = False
    drained: bool = False
    failing: bool = False  # a drain that is shown as FAIL
    responding: bool = True
    reason: str | None = None
    reason_time: float | None = None
    reason_uid: int = 0
    resume_time: float | None = None
    weight: int = 1
    # What scontrol sets only for display.
    address: str | None = None
    host_name: str | None = None
    cpu_bind: str | None = None
    comment: str | None = None
    extra: str | None = None
    instance_id: str | None = None
    instance_type: str | None = None

    @property
    def job_ids(self) -> KeysView[int]:
        return self.shares.keys()


class Partition(Struct, eq=False):
    name: str
    nodes: list[Node]
    bits: int
    default: bool
    max_time: int
    default_time: int | None = None
    state: str = "UP"
    min_nodes: int = 0
    max_nodes: int | None = None
    settings: PartitionSettings = field(default_factory=PartitionSettings)


class Share(Struct, frozen=True, gc=False):
    """What a job or a step has of one node."""

    node: Node
    cpus: int
    memory: int
    tasks: int
    gres: tuple[Gres, ...] = ()
    cores: int = 0  # of a job: which they are, a bit for each
    idle_cpus: int = 0  # among `cpus`: the threads that --threads-per-core leaves unused
    spare_cpus: int = 0  # besides `cpus`: the rest of its cores, which it is not charged for

    @property
    def usable_cpus(self) -> int:
        return self.cpus - self.idle_cpus

    @property
    def held_cpus(self) -> int:
        return self.cpus + self.spare_cpus


Allocation = tuple[Share, ...]


def node_list(allocation: Allocation) -> str:
    return hostlist.fold(share.node.name for share in allocation)


def node_bits(allocation: Allocation) -> int:
    return sum(share.node.bit for share in allocation)


def totals(allocation: Allocation) -> tuple[int, int, int, list[Gres]]:
    """Its CPUs, memory, nodes and generic resources."""
    cpus = memory = 0
    gres: list[Gres] = []
    for share in allocation:
        cpus += share.cpus
        memory += share.memory
        gres += share.gres
    return cpus, memory, len(allocation), gres


def node_to_blame(allocation: Allocation) -> str:
    """For a node failure: the first that is down, or else the first of all."""
    return min(allocation, key=lambda share: not share.node.down).node.name


class Inventory:
    """All nodes and partitions, and which nodes can take work."""

    def __init__(self, config: Site, now: float) -> None:
        self._release = config.release
        ordered = sorted(config.nodes, key=lambda node: hostlist.sort_key(node.name))
        self._by_index = [
            Node(n, n.name, 1 << index, n.features, now, n.features, weight=n.weight)
            for index, n in enumerate(ordered)
        ]
        self.nodes = {node.name: node for node in self._by_index}
        self.partitions: dict[str, Partition] = {}
        for partition in config.partitions:
            bits = self.bits_of(partition.nodes)
            self.partitions[partition.name] = Partition(
                partition.name,
                list(self.among(bits)),
                bits,
                partition.default,
                partition.max_time,
                partition.default_time,
                partition.state,
                partition.min_nodes,
                partition.max_nodes,
                partition.settings,
            )
        self.boot_time = now
        self.relieved = 0  # nodes that got resources back since placement last looked; it resets this
        self.in_service = self.with_free_cpus = (1 << len(self.nodes)) - 1

    @property
    def default_partition(self) -> Partition | None:
        for partition in self.partitions.values():
            if partition.default:
                return partition
        return None

    def first_partition(self, names: str) -> Partition | None:
        """Of a job's, with commas. It may have been deleted since the job ended."""
        return self.partitions.get(names.partition(",")[0])

    def settings_of(self, names: str) -> PartitionSettings:
        partition = self.first_partition(names)
        return partition.settings if partition else _NO_SETTINGS

    def bits_of(self, names: tuple[str, ...]) -> int:
        return sum({self.nodes[name].bit for name in names})

    def edited(self, bits: int, text: str) -> int:
        """`text` is ALL, or a host list whose nodes a sign before it adds or removes. Raises ValueError."""
        if text.upper() == "ALL":
            return (1 << len(self.nodes)) - 1
        sign = text[0] if text.startswith(("+", "-")) else ""
        names = tuple(hostlist.expand(text.removeprefix(sign), release=self._release))
        if not self.nodes.keys() >= set(names):
            raise ValueError(text)
        named = self.bits_of(names)
        return {"+": bits | named, "-": bits & ~named}.get(sign, named)

    def among(self, bits: int) -> Iterator[Node]:
        while bits:
            lowest = bits & -bits
            yield self._by_index[lowest.bit_length() - 1]
            bits ^= lowest

    def take(self, job_id: int, allocation: Allocation) -> None:
        for share in allocation:
            share.node.shares[job_id] = share
            share.node.used_memory += share.memory
            self.use_cpus(share, 1)

    def give_back(self, job_id: int, allocation: Allocation, now: float) -> None:
        for share in allocation:
            share.node.shares.pop(job_id, None)
            share.node.last_busy = now
            share.node.used_memory -= share.memory
            self.use_cpus(share, -1)

    def use_cpus(self, share: Share, sign: int) -> None:
        """Take its CPUs with 1, and free them with -1."""
        node = share.node
        node.used_cpus += sign * (share.cpus + share.spare_cpus)
        if sign > 0:
            if again := node.used_cores & share.cores:  # under OverSubscribe, or by a job that was suspended
                node.cores_used_again += (again,)
            node.used_cores |= share.cores
        else:
            node.used_cores &= ~(_left_unused(node, share.cores) if node.cores_used_again else share.cores)
            self.relieved |= node.bit
        if node.used_cpus < node.config.cpus:
            self.with_free_cpus |= node.bit
        else:
            self.with_free_cpus &= ~node.bit

    def note_state(self, node: Node) -> None:
        """Call after changing `down`, `drained` or `responding`."""
        if node.down or node.drained or not node.responding:
            self.in_service &= ~node.bit
        else:
            self.in_service |= node.bit


def _left_unused(node: Node, cores: int) -> int:
    """Take one job off these cores, and give those that no other job has."""
    kept = []
    for again in node.cores_used_again:
        kept.append(again & ~cores)
        cores &= ~again
    node.cores_used_again = tuple(filter(None, kept))
    return cores
