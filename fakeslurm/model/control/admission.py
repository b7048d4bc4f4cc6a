"""Turning a request into a job, or refusing it as Slurm does.

The order of the checks matters: those after `next_id` use up a job id when they fail.
"""

from collections.abc import Container
from functools import reduce
from operator import or_
from typing import NamedTuple

from msgspec.structs import replace

from fakeslurm.model.cluster import SimulatedCluster
from fakeslurm.model.control import entitlement, hardware_rules, partition_choice, permissions
from fakeslurm.model.records.jobs import Array, Job
from fakeslurm.model.records.nodes import Partition
from fakeslurm.model.scheduling import reserved
from fakeslurm.model.scheduling.forecast import Forecast
from fakeslurm.model.scheduling.partition_defaults import as_admitted, fitted, lacks_default_cpus
from fakeslurm.model.scheduling.partition_limits import obstacle, time_limit_in
from fakeslurm.releases import Release, changes
from fakeslurm.site.description import Site
from fakeslurm.syntax.arrays import ArraySpec, parse_array
from fakeslurm.syntax.columns import byte_length
from fakeslurm.syntax.durations import UNLIMITED
from fakeslurm.vocabulary import wait_status
from fakeslurm.vocabulary.errors import NotModelled, SlurmError
from fakeslurm.vocabulary.job_request import JobRequest
from fakeslurm.vocabulary.refusals import Refusal
from fakeslurm.vocabulary.states import HELD_BY_USER, State
from fakeslurm.vocabulary.table_full import TableFull

MAX_UNFINISHED_JOBS = 1_000_000  # ours, not MaxJobCount; each task of an array counts
MAX_PATH_BYTES = 4096
MAX_WORD_BYTES = 1024


class ExpectedStart(NamedTuple):
    job_id: int
    partition: str
    forecast: Forecast


def submit(cluster: SimulatedCluster, request: JobRequest) -> Job:
    """Queue a job, or raise the SlurmError that refuses it."""
    job = admit(cluster, request)
    cluster.controller.queue(job)
    return job


def admit(cluster: SimulatedCluster, request: JobRequest, unfiled: Container[int] = ()) -> Job:
    """The record of a job that may be queued. `unfiled` are the ids of its earlier components."""
    job, partitions = _new_job(cluster, request, unfiled)
    if not request.hold:  # Slurm does not look at a held job's size until it is released
        try:
            _check_size(cluster, job, partitions)
        except SlurmError:
            _keep_as_failed(cluster, job)
            raise
    return job


def try_out(cluster: SimulatedCluster, request: JobRequest) -> ExpectedStart:
    """For --test-only. It uses up an id, and queues nothing."""
    job, partitions = _new_job(cluster, request)
    request = job.request
    # Of a constraint it heeds only which nodes may be used at all, not its counts and brackets.
    usable = reduce(or_, cluster.scheduler.placement.constraint(request.constraint).choices)
    now = cluster.clock.now
    if not reserved.open_to(cluster, job):
        raise Refusal.TIME.error()
    usable &= reserved.nodes_left(cluster, job.reservation, cluster.inventory.in_service, now, now + 1)
    request = replace(request, constraint=None)
    is_open = request.min_nodes is None and not (request.required_nodes or request.ntasks_per_node)
    if is_open and cluster.site.release.has(changes.TEST_ONLY_TAKES_A_NODE_FOR_EACH_TASK):
        request = replace(request, max_nodes=request.ntasks)
    starts = [
        ExpectedStart(job.id, partition.name, plan._replace(start=max(plan.start, request.begin or 0)))
        for partition in partitions
        if (
            plan := cluster.scheduler.forecast(
                fitted(request, partition, cluster.site), partition.bits & usable
            )
        )
    ]
    if not starts:
        raise Refusal.UNAVAILABLE.error()
    return min(starts, key=lambda each: each.forecast.start)


def _new_job(
    cluster: SimulatedCluster, request: JobRequest, unfiled: Container[int] = ()
) -> tuple[Job, list[Partition]]:
    submitted = request
    features_first = cluster.site.release.has(changes.FEATURES_CHECKED_BEFORE_JOB_ID)
    request = permissions.allowed_request(cluster, request)
    array = _array_of(cluster.site, request)
    _check_room(cluster, len(array.indices) if array else 1)
    _check_lengths(cluster.site, request)
    _check_node_names(cluster, request)
    partitions = partition_choice.open_partitions(cluster, request)
    if features_first:
        check_features(cluster, request.constraint, request.prefer)
    request = entitlement.with_qos(cluster, entitlement.with_account(cluster, request, partitions[0].name))
    partition_choice.enforce_limits(cluster, request, partitions)
    request = as_admitted(_with_checked_times(cluster, request, partitions), partitions, cluster.site)
    request = _within_limits(cluster, request, partitions[0], len(array.indices) if array else 1)
    request = hardware_rules.adapted(cluster.site, request)
    if not request.details.reservation and all(each.settings.needs_reservation for each in partitions):
        raise Refusal.ACCESS_DENIED.error()
    if request.details.licenses:
        cluster.licenses.choices(request.details.licenses)

    job_id = cluster.controller.next_id(unfiled)
    if request.details.reservation:
        reserved.check(cluster, request)
    dependency = cluster.controller.dependencies.resolve(request.dependency) if request.dependency else None
    if not features_first:
        check_features(cluster, request.constraint, request.prefer)
    _check_batch_features(cluster, request)
    names = tuple(partition.name for partition in partitions)
    job = Job(
        job_id,
        request,
        cluster.clock.now,
        ",".join(names),
        time_limit_in(request, partitions[0]),
        priority=0 if request.hold else request.priority or 0,
        returns_to=names,
        reason=HELD_BY_USER if request.hold else "None",
        begin_time=request.begin,
        submitted=submitted,
        submitted_tasks=request.ntasks,
        dependency=dependency,
        fixed_priority=bool(request.priority),
    )
    if not (request.hold or request.priority):
        cluster.scheduler.priorities.assign(job)
    job.reservation = reserved.only_choice(cluster, request)
    if array:
        job.array = Array(job_id, array.indices, array.throttle, waiting=job)
        job.waiting_tasks = list(array.indices)
    return job, partitions


def _array_of(site: Site, request: JobRequest) -> ArraySpec | None:
    try:
        array = parse_array(request.array, site.max_array_size) if request.array else None
        if array and len(array.indices) > (site.max_array_tasks or site.max_array_size):
            raise ValueError
    except ValueError:
        raise Refusal.ARRAY.error() from None
    return array if array and array.indices else None


def _check_room(cluster: SimulatedCluster, count: int) -> None:
    """MaxJobCount counts each task of an array, and jobs that have ended until they are purged."""
    limit, table = cluster.site.max_job_count, cluster.controller
    if not table.has_ids_for(count):
        raise TableFull(cluster.site.release)
    if not limit or len(table.jobs) + table.unfinished_by_user.total() + count < limit:
        return
    own = (job for job in table.jobs.values() if not job.background)
    most = limit if cluster.site.release.has(changes.MAX_JOB_COUNT_MAY_BE_REACHED) else limit - 1
    if sum(job.size for job in own) + count > most:
        raise TableFull(cluster.site.release)


def _check_lengths(site: Site, request: JobRequest) -> None:
    for limit, texts in (
        (site.max_script_size, (request.script,)),
        (MAX_PATH_BYTES, (request.work_dir, request.stdin, request.stdout, request.stderr)),
        (MAX_WORD_BYTES, (request.name, request.comment, request.account, request.qos, request.constraint)),
    ):
        for text in texts:
            if text and len(text) * 4 > limit and byte_length(text) > limit:
                raise Refusal.TOO_LONG.error()


def _check_node_names(cluster: SimulatedCluster, request: JobRequest) -> None:
    required, excluded = request.required_nodes, request.excluded_nodes
    if (required or excluded) and (
        not cluster.inventory.nodes.keys() >= {*required, *excluded} or not set(required).isdisjoint(excluded)
    ):
        raise Refusal.NODE_NAME.error()


def _with_checked_times(
    cluster: SimulatedCluster, request: JobRequest, partitions: list[Partition]
) -> JobRequest:
    longest = max(partition.max_time for partition in partitions)
    if request.time_min and request.time_min > min(request.time_limit or UNLIMITED - 1, longest):
        raise Refusal.TIME_MIN.error()
    if not request.deadline:
        return request
    earliest_end = max(cluster.clock.now, request.begin or 0)
    if cluster.site.release.has(changes.DEADLINE_MUST_HOLD_TIME_LIMIT):
        earliest_end += (request.time_min or request.time_limit or 0) * 60
    if request.deadline < int(earliest_end):
        raise Refusal.TIME_LIMIT.error()
    return request if request.time_min or request.time_limit else replace(request, time_min=1)


def _within_limits(
    cluster: SimulatedCluster, request: JobRequest, partition: Partition, count: int
) -> JobRequest:
    if cluster.controller.unfinished_by_user[request.uid] + count > MAX_UNFINISHED_JOBS:
        raise NotModelled(f"a queue of more than {MAX_UNFINISHED_JOBS:,} jobs")
    limits = cluster.scheduler.limits
    return limits.capped(limits.admit(request, partition, count), partition) if limits.apply else request


def check_features(cluster: SimulatedCluster, constraint: str | None, prefer: str | None) -> None:
    for text, refusal in (constraint, Refusal.FEATURE), (prefer, Refusal.PREFERRED_FEATURE):
        try:
            cluster.scheduler.placement.constraint(text)
        except ValueError:
            raise refusal.error() from None


def _check_batch_features(cluster: SimulatedCluster, request: JobRequest) -> None:
    if wanted := request.details.batch_features:
        names = wanted.replace("|", "&").split("&")
        if not all(name in (request.constraint or "") for name in names):
            singular = cluster.site.release.has(changes.BATCH_REFUSAL_SPELLS_CONSTRAINT)
            option = "--constraint" if singular else "--constraints"
            raise SlurmError(f"Job --batch option is invalid or not a subset of {option}", errno=2114)


def _check_size(cluster: SimulatedCluster, job: Job, partitions: list[Partition]) -> None:
    request, placement = job.request, cluster.scheduler.placement
    if request.min_nodes == 0:
        raise Refusal.NODE_COUNT.error()
    partition_choice.enforce_on_defaults(cluster, request, partitions)
    for partition in partitions:
        own = request if len(partitions) == 1 else fitted(request, partition, cluster.site)
        if placement.fits_partition(own, partition) and not lacks_default_cpus(own, cluster.site):
            _check_fits_reservation(cluster, job, partitions)
            return
    tolerated = _tolerated_obstacles(cluster.site.release, several_partitions=len(partitions) > 1)
    if all(obstacle(cluster, request, partition) in tolerated for partition in partitions):
        return
    complaint = placement.complaint(request, partitions[-1].bits)
    raise Refusal.UNAVAILABLE.error(*[f"{complaint} can not be satisfied"] if complaint else [])


def _check_fits_reservation(cluster: SimulatedCluster, job: Job, partitions: list[Partition]) -> None:
    """Slurm looks only once the reservation has begun."""
    if not job.reservation or not job.reservation.is_active(cluster.clock.now):
        return
    choices = [reserved.confine(job.reservation, partition.bits) for partition in partitions]
    if not any(cluster.scheduler.placement.fits_when_idle(job.request, bits) for bits in choices):
        strays = cluster.inventory.bits_of(job.request.required_nodes) & ~job.reservation.bits
        raise Refusal.UNAVAILABLE.error(*["Problem using reservation"] * bool(strays))


def _tolerated_obstacles(release: Release, *, several_partitions: bool) -> set[str]:
    """The reasons for which a job waits in the queue before Slurm finds out that no nodes can hold it."""
    tolerated = {"PartitionDown"} if release.has(changes.ANY_JOB_WAITS_FOR_DOWN_PARTITION) else set()
    if release.has(changes.JOB_LARGER_THAN_PARTITION_WAITS_AGAIN):
        tolerated |= {"PartitionConfig", "PartitionNodeLimit"}
    elif not release.has(changes.JOB_BEYOND_PARTITION_REFUSED) and not several_partitions:
        tolerated |= {"PartitionConfig", "PartitionNodeLimit", "PartitionTimeLimit"}
    return tolerated


def _keep_as_failed(cluster: SimulatedCluster, job: Job) -> None:
    """A job that no nodes could hold leaves a record behind, though its user is never told the id."""
    job.reason = "BadConstraints"
    job.set_status(wait_status.ENDED_BY_SLURM)
    keep_as_refused(cluster, job, State.FAILED)


def keep_as_refused(cluster: SimulatedCluster, job: Job, state: State) -> None:
    job.state = state
    job.eligible_time = job.start_time = job.end_time = cluster.clock.now
    job.dependency = None
    job.request = replace(job.request, requeue=False)  # it is in no journal, so it must never run
    cluster.controller.keep_refused(job)
