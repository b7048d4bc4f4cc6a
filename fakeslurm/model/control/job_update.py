"""Changing a submitted job. Everything is checked first, so a refused update changes nothing."""

from collections.abc import Mapping
from typing import Any

from msgspec.structs import replace

from fakeslurm.model.cluster import SimulatedCluster
from fakeslurm.model.control import admission, job_control
from fakeslurm.model.records.jobs import Job
from fakeslurm.model.scheduling import sizing
from fakeslurm.model.scheduling.scheduler import default_time_limit
from fakeslurm.releases.changes import MULTIFACTOR_PRIORITY_BY_DEFAULT
from fakeslurm.site import policy
from fakeslurm.site.description import Gres, Site
from fakeslurm.syntax import hostlist
from fakeslurm.syntax.gres import parse_gres
from fakeslurm.vocabulary.job_request import JobRequest
from fakeslurm.vocabulary.refusals import Refusal
from fakeslurm.vocabulary.states import State

# A key is a field of JobRequest; or a field of one of its parts, such as "details.extra"; or one of
# hold (a reason), release, throttle, end (a moment), nodelist, exclude, gres-UNIT, reset_accrual, refuse.
Changes = Mapping[str, Any]

_ALLOWED_WHILE_RUNNING = frozenset({
    "comment", "end", "hold", "name", "nice", "nodelist", "min_nodes", "priority", "qos", "refuse", "release",
    "requeue", "throttle", "time_limit", "details.admin_comment", "details.delay_boot", "details.extra",
    "details.mail_types", "details.mail_user", "details.site_factor", "details.switch_wait",
    "details.switches",
})  # fmt: skip
_FIELDS = frozenset(JobRequest.__struct_fields__) - {"hold", "priority"}


def update(cluster: SimulatedCluster, job: Job, changes: Changes) -> None:
    job_control.check_owner(job)
    if job_control.is_over(job):
        raise Refusal.FINISHED.error()
    if not job_control.is_pending(job):
        changes = _for_running(job, changes)
    if "refuse" in changes:
        raise changes["refuse"].error()
    if "priority" in changes and not job.priority and job.reason.startswith("JobHeld"):
        raise Refusal.HELD.error()
    request = _new_request(cluster, job, changes)
    _check_times(cluster, job, request, changes)
    if changes.get("dependency"):
        _check_dependency(cluster, job, changes["dependency"])
    kept = None if job_control.is_pending(job) else _nodes_to_keep(job, changes, request)

    def commit() -> None:
        _commit(cluster, job, changes, _new_request(cluster, job, changes))
        if kept is not None:
            _shrink(cluster, job, kept)

    job_control.when_settled(job, commit)


def _for_running(job: Job, changes: Changes) -> Changes:
    """Drop what Slurm ignores once a job has started, and refuse what it cannot change then."""
    ignored = {"deadline", "time_min"}
    if changes.get("partitions") == (job.partition,):
        ignored.add("partitions")
    if changes.get("max_nodes") == changes.get("min_nodes"):
        ignored.add("max_nodes")
    if changes.get("account") == job.request.account:
        ignored.add("account")
    if changes.keys() - ignored - _ALLOWED_WHILE_RUNNING:
        raise Refusal.NOT_PENDING.error()
    return {key: value for key, value in changes.items() if key not in ignored}


def _new_request(cluster: SimulatedCluster, job: Job, changes: Changes) -> JobRequest:
    fields = {key: value for key, value in changes.items() if key in _FIELDS}
    tres, details = _part(changes, "tres."), _part(changes, "details.")
    partitions = fields.get("partitions")
    if partitions is not None and not (partitions and cluster.inventory.partitions.keys() >= set(partitions)):
        raise Refusal.PARTITION.error()
    for key, field in ("nodelist", "required_nodes"), ("exclude", "excluded_nodes"):
        if key in changes:
            fields[field] = _node_names(cluster, changes[key])
    admission.check_features(cluster, fields.get("constraint"), fields.get("prefer"))
    for unit in "job", "node", "socket", "task":
        if (text := changes.get(f"gres-{unit}")) is not None:
            fields[f"gres_per_{unit}"] = _gres(cluster, text)
            tres[f"per_{unit}"] = text or None
    if "account" in fields:
        fields["account"] = policy.account_for(cluster.site, job.request.uid, fields["account"])
    if "qos" in fields:
        fields["qos"] = policy.qos_for(cluster.site, fields["qos"])
    _carry_sizes_over(cluster.site, job.request, fields)
    if fields.get("cpus_per_task") == 0:
        raise Refusal.CPU_COUNT.error()
    request = replace(
        job.request,
        **fields,
        tres=replace(job.request.tres, **tres),
        details=replace(job.request.details, **details),
    )
    if "min_nodes" in fields:
        request = replace(request, node_counts=())
    if "min_nodes" in fields and request.max_nodes and request.max_nodes < fields["min_nodes"]:
        request = replace(request, max_nodes=fields["min_nodes"])
    return request


def _part(changes: Changes, prefix: str) -> dict[str, Any]:
    return {key.removeprefix(prefix): value for key, value in changes.items() if key.startswith(prefix)}


def _carry_sizes_over(site: Site, before: JobRequest, fields: dict[str, Any]) -> None:
    """Slurm works a job's totals out at submission, and an update touches only some of them again."""
    nodes = fields.get("min_nodes", sizing.requested_nodes(before))
    if "min_cpus" in fields:
        fields["min_total_cpus"] = fields["min_cpus"] * nodes
    if "memory_per_cpu" in fields or nodes != sizing.requested_nodes(before):
        fields["total_memory"] = None
    elif before.memory_per_node is None:
        fields["total_memory"] = sizing.requested_memory(before, 0, site)


def _node_names(cluster: SimulatedCluster, text: str) -> tuple[str, ...]:
    try:
        names = hostlist.expand(text, release=cluster.site.release)
    except ValueError:
        raise Refusal.NODE_NAME.error() from None
    if any(name not in cluster.inventory.nodes for name in names):
        raise Refusal.NODE_NAME.error()
    return tuple(dict.fromkeys(names))


def _gres(cluster: SimulatedCluster, text: str) -> tuple[Gres, ...]:
    try:
        wanted = parse_gres(text)
    except ValueError:
        raise Refusal.GRES.error() from None
    if any(gres.name not in cluster.site.gres_names for gres in wanted):
        raise Refusal.GRES.error()
    return tuple(Gres(*gres) for gres in wanted if gres.amount)


def _check_times(cluster: SimulatedCluster, job: Job, request: JobRequest, changes: Changes) -> None:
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


def _nodes_to_keep(job: Job, changes: Changes, request: JobRequest) -> set[str] | None:
    """A running job can only shrink, and never away from the node that runs its script."""
    names = [share.node.name for share in job.allocation]
    if "nodelist" in changes:
        if not request.required_nodes or not set(request.required_nodes) <= set(names):
            raise Refusal.NODE_NAME.error()
        if request.script is not None and names[0] not in request.required_nodes:
            raise Refusal.NODE_NAME.error()
        return set(request.required_nodes)
    count = changes.get("min_nodes", len(names))
    if not 0 < count <= len(names):
        raise Refusal.NOT_SUPPORTED.error()
    return set(names[:count]) if count < len(names) else None


def _commit(cluster: SimulatedCluster, job: Job, changes: Changes, request: JobRequest) -> None:
    controller, before = cluster.controller, job.request
    if job.state is not State.PENDING:
        asked = {name: getattr(before, name) for name in ("required_nodes", "min_nodes", "max_nodes")}
        request = replace(request, **asked)
    job.request = replace(request, name=before.name)
    if request.name != before.name:
        controller.rename(job, request.name)
    if "partitions" in changes:
        job.partition = ",".join(request.partitions)
        job.time_limit = request.time_limit or default_time_limit(
            cluster.inventory.partitions[request.partitions[0]]
        )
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
        job.time_limit = (job.run_time(cluster.clock.now) + changes["end"] - int(cluster.clock.now)) // 60
    if "throttle" in changes and job.array:
        job.array.throttle = changes["throttle"] or None
        cluster.scheduler.array_has_room(job.array)
    _reprioritise(cluster, job, changes, before.nice)
    if job.state is State.PENDING:
        controller.reconsider(job)
    else:
        cluster.execution.arm_timers(job)
        cluster.accounting_queue.send(job, "change")


def _reprioritise(cluster: SimulatedCluster, job: Job, changes: Changes, old_nice: int) -> None:
    if job.fixed_priority and job.priority:
        job.request = replace(job.request, nice=old_nice)
    elif job.priority and changes.keys() & {"nice", "details.site_factor"}:
        if cluster.site.release.has(MULTIFACTOR_PRIORITY_BY_DEFAULT):
            job.priority = max(job.request.details.site_factor - job.request.nice, 1)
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


def _shrink(cluster: SimulatedCluster, job: Job, kept: set[str]) -> None:
    lost = tuple(share for share in job.allocation if share.node.name not in kept)
    for step in job.steps:
        if isinstance(step.id, int) and any(share.node.name not in kept for share in step.allocation):
            cluster.execution.kill_step(job, step)
    if job.state is State.SUSPENDED:  # it has given up its CPUs already
        lost = tuple(replace(share, cpus=0) for share in lost)
    job.allocation = tuple(share for share in job.allocation if share.node.name in kept)
    job.resize_time = cluster.clock.now
    cluster.inventory.give_back(job.id, lost, cluster.clock.now)
    cluster.accounting_queue.send(job, "change")
    cluster.scheduler.wake()


def move_to_top(cluster: SimulatedCluster, jobs: list[Job]) -> None:
    """Share out the priorities of a user's like jobs anew, with these first."""
    for job in jobs:
        job_control.check_owner(job)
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
