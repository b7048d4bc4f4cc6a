"""What owners' names add to listing all jobs. Lookups are counted; their time is modelled."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

from fakeslurm.client.effects import Routine, Sleep
from fakeslurm.journal.records import Called, Header, Record
from fakeslurm.model.clock import Clock
from fakeslurm.replay.login_node import LoginNode, slurm
from fakeslurm.replay.simulation import EPOCH
from fakeslurm.replay.workloads import SleepingMachine
from fakeslurm.scenario import build, from_definition

MAX_ROWS = 200_000  # users plus jobs, summed over a sweep
Owners = dict[str, str]  # by job id


@dataclass(frozen=True)
class ListingConditions:
    """Times are in seconds."""

    jobs: int
    lookup_delay: float
    preload_delay: float  # for each user, when the whole directory is read in one request


@dataclass(frozen=True)
class ListingResult:
    users: int
    jobs: int
    strategy: str
    client_lookups: int
    slurm_lookups: int  # made inside Slurm's command
    modelled_seconds: float


class BusyCluster:
    """A cluster full of other people's jobs, and a login node to list them from."""

    def __init__(self, users: int, conditions: ListingConditions) -> None:
        background = {"users": users, "jobs": conditions.jobs, "lookup_delay": conditions.lookup_delay}
        clock = Clock(EPOCH)
        machine = SleepingMachine(clock)
        scenario = from_definition({"background": background}, "bench")
        cluster, _ = build(scenario, clock, machine, self._count_slurms_lookups, simulated=True)
        self._host = LoginNode(cluster, machine.files)
        self._directory = cluster.site.users_by_uid
        self._conditions = conditions
        self._client_lookups = self._slurm_lookups = 0

    def list_jobs(self, strategy: str) -> tuple[ListingResult, Owners]:
        owners: Owners = {}

        def program() -> Routine[None]:
            owners.update((yield from STRATEGIES[strategy](self)))

        self._client_lookups = self._slurm_lookups = 0
        start = self._host.clock.now
        self._host.spawn(program())
        self._host.run()
        for error in self._host.errors:
            raise error
        seconds = round(self._host.clock.now - start, 3)
        counts = self._client_lookups, self._slurm_lookups
        return ListingResult(len(self._directory), len(owners), strategy, *counts, seconds), owners

    def look_up(self, uids: list[str]) -> Routine[list[str]]:
        """As getpwuid does, for each in turn."""
        self._client_lookups += len(uids)
        yield Sleep(len(uids) * self._conditions.lookup_delay)
        return [self._directory[int(uid)].name for uid in uids]

    def preload(self) -> Routine[dict[str, str]]:
        """As getpwall does."""
        self._client_lookups += 1
        yield Sleep(self._conditions.lookup_delay + len(self._directory) * self._conditions.preload_delay)
        return {str(uid): user.name for uid, user in self._directory.items()}

    def _count_slurms_lookups(self, entry: Header | Record) -> None:
        if isinstance(entry, Called):
            self._slurm_lookups += entry.lookups


def _listing(argv: tuple[str, ...], row: str, _site: BusyCluster) -> Routine[Owners]:
    reply = yield from slurm(*argv)
    return dict(re.findall(row, reply.stdout, re.MULTILINE))


_PAIR = r"^(\d+)\|(.+)$"
_uids = partial(_listing, ("squeue", "-h", "-o", "%A|%U"), _PAIR)


def _for_each_job(site: BusyCluster) -> Routine[Owners]:
    uids = yield from _uids(site)
    return dict(zip(uids, (yield from site.look_up(list(uids.values()))), strict=True))


def _for_each_user(site: BusyCluster) -> Routine[Owners]:
    uids = yield from _uids(site)
    distinct = list(dict.fromkeys(uids.values()))
    names = dict(zip(distinct, (yield from site.look_up(distinct)), strict=True))
    return {job: names[uid] for job, uid in uids.items()}


def _preloaded(site: BusyCluster) -> Routine[Owners]:
    names = yield from site.preload()
    return {job: names[uid] for job, uid in (yield from _uids(site)).items()}


STRATEGIES: dict[str, Callable[[BusyCluster], Routine[Owners]]] = {
    "no-names": _uids,
    "per-job": _for_each_job,
    "per-user": _for_each_user,
    "preloaded": _preloaded,
    "from-squeue": partial(_listing, ("squeue", "-h", "-o", "%A|%u"), _PAIR),
    "from-sacct": partial(_listing, ("sacct", "-anXP", "-S", "now-1days", "-o", "JobID,User"), _PAIR),
    "from-scontrol": partial(_listing, ("scontrol", "-o", "show", "job"), r"^JobId=(\d+) .*? UserId=([^(]+)"),
}


def measure(conditions: ListingConditions, users: int) -> list[ListingResult]:
    site = BusyCluster(users, conditions)
    return [site.list_jobs(strategy)[0] for strategy in STRATEGIES]
