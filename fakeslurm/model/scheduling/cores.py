"""How a request uses the sockets, cores and threads of one kind of node.

No two jobs have threads of the same core. A set of cores is an integer, with socket 0 in its lowest bits.
"""

from collections.abc import Sequence
from itertools import cycle

from fakeslurm.releases import changes
from fakeslurm.site.description import NodeConfig, Site
from fakeslurm.vocabulary.job_request import JobRequest


class CoreUse:
    def __init__(self, request: JobRequest, node: NodeConfig, site: Site) -> None:
        self._request = request
        self._per_task = request.cpus_per_task or 1
        self.width = node.cpus_per_core
        self.threads = min(request.threads_per_core or self.width, self.width)  # that the job may use
        self.counts_cpus = site.allocation_unit == "cpu"  # and so not the rest of their cores
        self._takes_sockets = site.allocation_unit == "socket"
        self._socket_size = size = max(node.cpus // self.width // node.sockets, 1)
        self._sockets = [((1 << size) - 1) << (number * size) for number in range(node.sockets)]
        self.every_core = sum(self._sockets)
        packs_tasks = request.ntasks_per_node and site.release.has(changes.TASKS_PER_NODE_PACKS_CORES)
        self._packs = self.counts_cpus or bool(packs_tasks and not request.ntasks_per_socket)
        self._looks_at_sockets = bool(
            request.ntasks_per_socket or request.sockets_per_node or request.cores_per_socket
        )
        self.is_possible = (request.threads_per_core or 1) <= self.width and (
            request.ntasks_per_socket or 1
        ) <= size * self.threads

    def usable(self, cpus: int) -> int:
        """How many of these CPUs, which are whole cores, the job can use."""
        return cpus // self.width * self.threads

    def affordable(self, cpus: int) -> int:
        """How many usable CPUs it can take if there is memory for this many."""
        unit = 1 if self.counts_cpus else self.threads * (self._socket_size if self._takes_sockets else 1)
        return cpus // unit * unit

    def most_tasks(self, usable: int, free_cores: int) -> int:
        request, cores = self._request, -(-usable // self.threads)
        tasks = usable // self._per_task
        if request.ntasks_per_core == 1:
            tasks = min(tasks, cores // -(-self._per_task // self.threads))
        elif request.ntasks_per_core:
            tasks = min(tasks, cores * request.ntasks_per_core)
        if self._looks_at_sockets:
            least = request.cores_per_socket or 1
            sockets = sum((free_cores & socket).bit_count() >= least for socket in self._sockets)
            if sockets < (request.sockets_per_node or 1):
                return 0
            tasks = min(tasks, sockets * (request.ntasks_per_socket or tasks))
        return tasks

    @property
    def tasks_per_core(self) -> int:
        return max(min(self.threads // self._per_task, self._request.ntasks_per_core or self.threads), 1)

    def cores_for(self, tasks: int, cpus: int) -> int:
        per_core, cores = self._request.ntasks_per_core, -(-cpus // self.threads)
        if per_core == 1:
            return max(cores, tasks * -(-self._per_task // self.threads))
        return max(cores, -(-tasks // per_core)) if per_core else cores

    def on_sockets(self, numbers: Sequence[int]) -> int:
        return sum(self._sockets[number] for number in numbers)

    def sockets_of(self, cores: int) -> list[int]:
        return [number for number, socket in enumerate(self._sockets) if socket & cores]

    def pick(self, count: int, tasks: int, free: int, most_cpus: int, first: Sequence[int]) -> int:
        """`count` of the free cores. `first` are the sockets to fill first, for their GPUs."""
        if free.bit_count() < count:  # jobs share cores after a resume, and under OverSubscribe
            free = self.every_core
        if self._socket_size == 1 and not first:
            return _lowest(free, count)
        left = [free & self._sockets[n] for n in dict.fromkeys((*first, *range(len(self._sockets))))]
        if self._takes_sockets:  # no more of them than it has memory for
            left = [cores for cores in left if cores][: -(-most_cpus // self.threads // self._socket_size)]
        roomy = [cores for cores in left if cores.bit_count() >= count]
        if first or self._packs or (tasks == 1 and roomy):
            picked = 0
            for cores in left if first else roomy[:1] or left:
                picked |= _lowest(cores, count - picked.bit_count())
        else:
            picked = _deal_cores(left, count)
        return self.on_sockets(self.sockets_of(picked)) & free if self._takes_sockets else picked


def _lowest(cores: int, count: int) -> int:
    rest = cores
    for _ in range(min(count, cores.bit_count())):
        rest &= rest - 1
    return cores ^ rest


def _deal_cores(sockets: list[int], count: int) -> int:
    picked, count = 0, min(count, sum(sockets).bit_count())
    turns = cycle(sockets)
    while picked.bit_count() < count:
        picked |= _lowest(next(turns) & ~picked, 1)
    return picked
