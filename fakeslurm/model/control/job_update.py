"""Changing a submitted job. Everything is checked first, so a refused update changes nothing."""

from typing import Any, cast

from msgspec import Struct
from msgspec.structs import replace

from fakeslurm.model.cluster import SimulatedCluster
from fakeslurm.model.control import admission, entitlement, job_control, job_holdings, job_resize, permissions
from fakeslurm.model.records.jobs import Job
from fakeslurm.model.scheduling import sizing
from fakeslurm.model.scheduling.partition_defaults import as_typed, fitted
from fakeslurm.model.scheduling.partition_limits import breaches, time_limit_in
from fakeslurm.releases.changes import RESIZE_RECOUNTS_TASKS
from fakeslurm.site import policy
from fakeslurm.site.description import Gres
from fakeslurm.syntax import hostlist
from fakeslurm.syntax.gres import parse_gres
from fakeslurm.vocabulary.job_request import JobDetails, JobRequest, TresSpecs
from fakeslurm.vocabulary.refusals import Refusal
from fakeslurm.vocabulary.states import State
from fakeslurm.vocabulary.updates import JobChanges

_ALLOWED_WHILE_RUNNING = frozenset({
    "admin_comment", "comment", "delay_boot", "end", "extra", "hold", "mail_types", "mail_user", "min_nodes",
    "name", "nice", "nodelist", "priority", "qos", "release", "requeue", "site_factor", "switch_wait",
    "switches", "throttle", "time_limit", "licenses", "reservation",
})  # fmt: skip
# What no site has set up.
_REFUSED = {
    "burst_buffer": Refusal.NOT_SUPPORTED,
    "clusters": Refusal.UNSPECIFIED,
    "cluster_features": Refusal.UNSPECIFIED,
    "core_spec": Refusal.ACCESS_DENIED,
}
_NOT_TOLD_TO_ACCOUNTING = frozenset({"comment", "release"})  # of a task that it has not heard of
_SIZES = frozenset({
    "cpus_per_task", "memory_per_cpu", "memory_per_node", "min_cpus", "min_nodes", "min_total_cpus", "ntasks",
    "ntasks_per_node",
})  # fmt: skip
_UNREPORTED = (Refusal.NODE_COUNT, Refusal.TIME_LIMIT, Refusal.TOO_MANY_CPUS)
_PASSED_OVER = frozenset({"hold", "mcs_label", "priority", "wckey"})


def update(cluster: SimulatedCluster, job: Job, changes: JobChanges, *, is_operator: bool) -> None:
    if job_control.is_over(job):
        raise Refusal.FINISHED.error()
    if not is_operator:
        changes = permissions.allowed_changes(cluster, job, changes)
    if not job_control.is_pending(job):
        changes = _for_running(job, changes)
        if (
            "min_nodes" in changes
            and job.request.ntasks_per_node
            and cluster.site.release.has(RESIZE_RECOUNTS_TASKS)
        ):
            raise Refusal.NOT_PENDING.error()
    for key in changes:
        if key in _REFUSED:
            raise _REFUSED[key].error()
    if "priority" in changes and not job.priority and job.reason.startswith("JobHeld"):
        raise Refusal.HELD.error()
    request = _new_request(cluster, job, changes, is_operator)
    _check_times(cluster, job, request, changes)
    job_holdings.check(cluster, job, request)
    if dependency := changes.get("dependency"):
        _check_dependency(cluster, job, dependency)
    kept = None if job_control.is_pending(job) else job_resize.nodes_to_keep(job, changes, request)

    def commit() -> None:
        _commit(cluster, job, changes, _new_request(cluster, job, changes, is_operator))
        if kept is not None:
            job_resize.shrink(cluster, job, kept)
            cluster.usage.recount(cluster.database)

    job_control.when_settled(job, commit)
    if not is_operator:
        permissions.follow_update(cluster, job, changes)
    if job.state is State.PENDING and changes.keys() - {"hold", "release"}:
        _report_obstacle(cluster, job)


def _report_obstacle(cluster: SimulatedCluster, job: Job) -> None:
    """The update stands even so. Slurm is silent about time and size."""
    partitions = [cluster.inventory.partitions[name] for name in job.partition.split(",")]
    found = [next(breaches(cluster, job.request, partition), None) for partition in partitions]
    if all(breach and breach.refusal not in _UNREPORTED for breach in found):
        raise Refusal.PARTITION_NOT_NOW.error()


def _for_running(job: Job, changes: JobChanges) -> JobChanges:
    """Drop what Slurm ignores once a job has started, and refuse what it cannot change then."""
    ignored = {"deadline", "time_min"}
    if changes.get("partitions") == (job.partition,):
        ignored.add("partitions")
    if changes.get("max_nodes") == changes.get("min_nodes"):
        ignored.add("max_nodes")
    if changes.get("account") == job.request.account:
        ignored.add("account")
    if changes.keys() - ignored - _ALLOWED_WHILE_RUNNING - _REFUSED.keys():
        raise Refusal.NOT_PENDING.error()
    return cast(JobChanges, {key: value for key, value in changes.items() if key not in ignored})


def _new_request(cluster: SimulatedCluster, job: Job, changes: JobChanges, is_operator: bool) -> JobRequest:
    fields = _part(changes, JobRequest)
    tres, details = _part(changes, TresSpecs), _part(changes, JobDetails)
    details |= {key: None for key in ("licenses", "reservation") if details.get(key) == ""}
    partitions = fields.get("partitions")
    if partitions is not None and not (partitions and cluster.inventory.partitions.keys() >= set(partitions)):
        raise Refusal.PARTITION.error()
    if "nodelist" in changes:
        fields["required_nodes"] = _node_names(cluster, changes["nodelist"])
    if "exclude" in changes:
        fields["excluded_nodes"] = _node_names(cluster, changes["exclude"])
    admission.check_features(cluster, fields.get("constraint"), fields.get("prefer"))
    for unit in "job", "node", "socket", "task":
        if (text := tres.get(f"per_{unit}")) is not None:
            fields[f"gres_per_{unit}"] = generic_resources(cluster, text)
            tres[f"per_{unit}"] = text or None
    _carry_sizes_over(job.request, fields)
    if fields.get("cpus_per_task") == 0:
        raise Refusal.CPU_COUNT.error()
    if not _SIZES.isdisjoint(fields):
        fields["as_submitted"] = None
    request = replace(
        as_typed(job.request) if job_control.is_pending(job) else job.request,
        **fields,
        tres=replace(job.request.tres, **tres),
        details=replace(job.request.details, **details),
    )
    request = entitlement.after_update(cluster, job, request, changes, is_operator=is_operator)
    if "min_nodes" in fields:
        request = replace(request, node_counts=())
    if "min_nodes" in fields and request.max_nodes and request.max_nodes < fields["min_nodes"]:
        request = replace(request, max_nodes=fields["min_nodes"])
    if not job_control.is_pending(job):
        return request
    first = (partitions or job.partition.split(","))[0]
    return fitted(request, cluster.inventory.partitions[first], cluster.site)


def _part(changes: JobChanges, record: type[Struct]) -> dict[str, Any]:
    return {
        key: value
        for key, value in changes.items()
        if key in record.__struct_fields__ and key not in _PASSED_OVER
    }


def _carry_sizes_over(before: JobRequest, fields: dict[str, Any]) -> None:
    """Slurm works a job's totals out at submission, and an update touches only some of them again."""
    nodes = fields.get("min_nodes", sizing.requested_nodes(before))
    if "min_cpus" in fields:
        fields["min_total_cpus"] = fields["min_cpus"] * nodes
    elif nodes < sizing.requested_nodes(before) and fields.keys().isdisjoint(("ntasks", "min_total_cpus")):
        fields["min_total_cpus"] = sizing.requested_cpus(before)
    if "memory_per_cpu" in fields or nodes != sizing.requested_nodes(before):
        fields["total_memory"] = None
    elif before.memory_per_node is None:
        fields["total_memory"] = sizing.requested_memory(before)


def _node_names(cluster: SimulatedCluster, text: str) -> tuple[str, ...]:
    try:
        names = hostlist.expand(text, release=cluster.site.release)
    except ValueError:
        raise Refusal.NODE_NAME.error() from None
    if any(name not in cluster.inventory.nodes for name in names):
        raise Refusal.NODE_NAME.error()
    return tuple(dict.fromkeys(names))


def generic_resources(cluster: SimulatedCluster, text: str) -> tuple[Gres, ...]:
    try:
        wanted = parse_gres(text)
    except ValueError:
        raise Refusal.GRES.error() from None
    if any(gres.name not in cluster.site.gres_names for gres in wanted):
        raise Refusal.GRES.error()
    return tuple(Gres(*gres) for gres in wanted if gres.amount)


def _check_times(cluster: SimulatedCluster, job: Job, request: JobRequest, changes: JobChanges) -> None:
    now = cluster.clock.now
    if "end" in changes and job_control.is_pending(job):
        raise Refusal.NOT_RUNNING.error()
    if min(changes.get("end", now), changes.get("deadline", now)) < int(now):
        raise Refusal.TIME.error()
    changed = changes.keys() & {"time_limit", "time_min"}
    if changed and (request.time_min or 0) > changes.get("time_limit", job.time_limit):
        raise Refusal.TIME_MIN.error()


def _check_dependency(cluster: SimulatedCluster, job: Job, text: str) -> None:
    controller = cluster.controller
    spec = controller.dependencies.resolve(text)
    ahead = [condition.job_id for condition in spec.conditions] if spec else []
    if job.id in ahead:
        raise Refusal.DEPENDENCY.error()
    seen = set()
    while ahead:
        for other in controller.find(ahead.pop()):
            if other is job:
                raise Refusal.CIRCULAR_DEPENDENCY.error()
            if other.dependency and other.id not in seen:
                seen.add(other.id)
                ahead += (condition.job_id for condition in other.dependency.conditions)


def _commit(cluster: SimulatedCluster, job: Job, changes: JobChanges, request: JobRequest) -> None:
    controller, before = cluster.controller, job.request
    if job.state is not State.PENDING:
        asked = {name: getattr(before, name) for name in ("required_nodes", "min_nodes", "max_nodes")}
        request = replace(request, **asked)
    controller.count(job, -job.size)  # under its old association, QOS and partition
    job.request = replace(request, name=before.name)
    if request.name != before.name:
        controller.rename(job, request.name)
    if "partitions" in changes:
        job.partition, job.returns_to = ",".join(request.partitions), request.partitions
        job.time_limit = time_limit_in(request, cluster.inventory.partitions[request.partitions[0]])
    controller.count(job, job.size)
    job_holdings.follow(cluster, job, before)
    if "reset_accrual" in changes:
        job.eligible_time = None
    if "begin" in changes:
        job.begin_time = max(changes["begin"], cluster.clock.now)
    if "dependency" in changes:
        job.dependency = controller.dependencies.resolve(changes["dependency"] or "")
    if job.dependency and changes.keys() & {"dependency", "name"}:
        controller.dependencies.watch(job)
    if "time_limit" in changes:
        job.time_limit = changes["time_limit"]
    if "end" in changes:
        job.time_limit = (
            job.run_time(cluster.clock.now) + int(changes["end"]) - int(cluster.clock.now)
        ) // 60
    if "throttle" in changes and job.array:
        job.array.throttle = changes["throttle"] or None
        cluster.scheduler.array_has_room(job.array)
    job.is_accounted |= bool(changes.keys() - _NOT_TOLD_TO_ACCOUNTING)
    _reprioritise(cluster, job, changes, before.nice)
    if job.state is State.PENDING:
        controller.reconsider(job)
    else:
        cluster.execution.arm_timers(job)
        cluster.accounting_queue.send(job, "change")
    if request.name != before.name:
        controller.dependencies.release_singleton(before)


def _reprioritise(cluster: SimulatedCluster, job: Job, changes: JobChanges, old_nice: int) -> None:
    priorities = cluster.scheduler.priorities
    is_weighed_anew = priorities.are_weighted and job.state is State.PENDING
    if job.fixed_priority and job.priority:
        job.request = replace(job.request, nice=old_nice)
    elif job.priority and (is_weighed_anew or changes.keys() & {"nice", "site_factor"}):
        if priorities.are_multifactor:
            priorities.assign(job)
        else:
            job.priority = max(job.priority + old_nice - job.request.nice, 2)
    if "hold" in changes:
        job.priority, job.reason = 0, changes["hold"]
    elif "release" in changes:
        job.priority = 0
        job_control.release(cluster, job)
    elif "priority" in changes:
        job.priority, job.reason, job.fixed_priority = changes["priority"], "None", True
        job.special_exit = False
        job.request = replace(job.request, nice=0)


def move_to_top(cluster: SimulatedCluster, jobs: list[Job], *, by: int) -> None:
    """Share out the priorities of a user's like jobs anew, with these first."""
    if not policy.is_operator(cluster.site, by):
        raise Refusal.ACCESS_DENIED.error()
    for job in jobs:
        job_control.check_access(cluster.site, job, by)
        if job.state is not State.PENDING:
            raise Refusal.NOT_PENDING.error()
        if not job.priority:
            raise Refusal.HELD.error()

    def kind(job: Job) -> tuple[object, ...]:
        return job.request.uid, job.partition, job.request.account, job.request.qos

    peers = [
        job
        for job in cluster.controller.unfinished.values()
        if job.state is State.PENDING and job.priority and kind(job) == kind(jobs[0]) and job not in jobs
    ]
    order = [*dict.fromkeys(jobs), *sorted(peers, key=lambda job: -job.priority)]
    for job, priority in zip(order, sorted((job.priority for job in order), reverse=True), strict=True):
        if priority != job.priority:
            job.request = replace(job.request, nice=job.request.nice + job.priority - priority)
            job.priority = priority
            cluster.controller.reconsider(job)
