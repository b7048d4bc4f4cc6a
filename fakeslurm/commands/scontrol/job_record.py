"""The lines of `scontrol show job`."""

from collections import Counter
from collections.abc import Hashable, Iterable, Iterator
from itertools import groupby
from typing import NamedTuple

from fakeslurm.commands.console import Console, or_null
from fakeslurm.releases import changes
from fakeslurm.rpc.job_info import JobInfo, NodeResources
from fakeslurm.rpc.resource_text import NULL, format_held_gres, format_tres, gres_name
from fakeslurm.syntax import hostlist
from fakeslurm.syntax.arrays import format_indices
from fakeslurm.syntax.dependencies import format_dependency
from fakeslurm.syntax.durations import UNLIMITED, format_duration, format_limit
from fakeslurm.syntax.filenames import NO_TASK
from fakeslurm.syntax.licenses import format_licenses
from fakeslurm.syntax.profiles import split_frequency
from fakeslurm.syntax.sizes import format_size
from fakeslurm.syntax.sluids import format_sluid
from fakeslurm.vocabulary import wait_status
from fakeslurm.vocabulary.job_request import NO_TRES
from fakeslurm.vocabulary.states import LIVE, State

_GRES_FLAGS = {
    "disable-binding": "GresEnforceBind=No",
    "enforce-binding": "GresEnforceBind=Yes",
    "multiple-tasks-per-sharing": "GresOneTaskPerSharing=No",
    "one-task-per-sharing": "GresOneTaskPerSharing=Yes",
}


class _Common(NamedTuple):
    """The text that is the same for jobs of one `likeness`. It looks up no name, as each lookup counts."""

    account: str
    ending: str
    wanted_nodes: str
    size: list[str]
    demands: list[str]
    extras: list[str]
    closing: list[str]


def job_records(console: Console, jobs: Iterable[JobInfo]) -> Iterator[list[str]]:
    """The lines of each job. A long queue is mostly jobs of a few kinds."""
    known: dict[Hashable, _Common] = {}
    for job in jobs:
        likeness = job.likeness
        common = known.get(likeness) or known.setdefault(likeness, _common(console, job))
        yield [
            *_identity(console, job, common),
            *_times(console, job),
            *_place(console, job, common),
            *common.demands,
            *_files(console, job),
            *common.extras,
            *_mail(console, job),
            *common.closing,
        ]


def _common(console: Console, job: JobInfo) -> _Common:
    required, excluded = hostlist.fold(job.required_nodes), hostlist.fold(job.excluded_nodes)
    return _Common(
        f"Nice={job.nice} Account={job.account or NULL} QOS={or_null(job.qos)}",
        f"Requeue={job.may_requeue:d} Restarts={job.restarts} BatchFlag={job.is_batch:d} "
        f"Reboot={job.details.reboot:d} ExitCode={wait_status.format_status(job.exit_status)}",
        f"ReqNodeList={required or NULL} ExcNodeList={excluded or NULL}",
        [*_size(console, job)],
        [*_demands(console, job)],
        [*_extras(console, job)],
        [*_closing(console, job)],
    )


def _identity(console: Console, job: JobInfo, common: _Common) -> Iterator[str]:
    call, details, uid, gid = console.call, job.details, job.uid, job.gid
    place = "" if job.het_id is None else f" HetJobId={job.het_id} HetJobOffset={job.het_offset}"
    name = job.name or ("" if job.submit_line else NULL)  # only slurmrestd sends a job with none
    yield f"JobId={job.id}{_array(console, job) if job.array_id else place} JobName={name}"
    if place:
        yield f"HetJobIdSet={job.het_ids}"
    if console.details and console.has(changes.SLUID_SHOWN):
        yield f"SLUID={format_sluid(job.sluid)}"
    yield (
        f"UserId={call.user_name(uid)}({uid}) GroupId={call.group_name(gid)}({gid}) "
        f"MCS_label={'N/A' if details.mcs_label is None else details.mcs_label}"
    )
    yield f"Priority={job.priority} {common.account}"
    dependency = format_dependency(job.dependency) or NULL
    yield f"JobState={job.shown_state} Reason={job.reason.replace(' ', '_')} Dependency={dependency}"
    yield common.ending
    if console.details:
        yield f"DerivedExitCode={wait_status.format_status(job.derived_exit_status)}"


def _array(console: Console, job: JobInfo) -> str:
    tasks: object = NO_TASK if job.task_id is None else job.task_id
    if job.waiting_tasks:
        tasks = job.task_list(console.call.env)
    throttle = f" ArrayTaskThrottle={job.array_throttle}" if job.array_throttle else ""
    return f" ArrayJobId={job.array_id} ArrayTaskId={tasks}{throttle}"


def _times(console: Console, job: JobInfo) -> Iterator[str]:
    moment, limit = console.moment, job.time_limit
    minimum = format_limit(job.time_min) if job.time_min else "N/A"
    yield f"RunTime={format_duration(job.run_time)} TimeLimit={format_limit(limit)} TimeMin={minimum}"
    yield f"SubmitTime={moment(job.submit_time)} EligibleTime={moment(job.eligible_time)}"
    yield f"AccrueTime={moment(job.accrue_time)}"
    if job.resize_time:
        yield f"ResizeTime={moment(job.resize_time)}"
    scheduler = "Backfill" if job.is_backfilled else "Main"
    end = None if limit == UNLIMITED and job.state in LIVE else job.end_time
    yield f"StartTime={moment(job.start_time)} EndTime={moment(end)} Deadline={moment(job.deadline, 'N/A')}"
    yield (
        f"SuspendTime={moment(job.suspend_time, 'None')} SecsPreSuspend={job.run_time_before_suspend} "
        f"LastSchedEval={moment(job.last_evaluation_time)} Scheduler={scheduler}"
    )


def _place(console: Console, job: JobInfo, common: _Common) -> Iterator[str]:
    yield f"Partition={job.partition} AllocNode:Sid={job.alloc_node}:{job.submit_session}"
    yield common.wanted_nodes
    host, planned = job.batch_host, job.planned_nodes
    nodes = hostlist.fold(job.nodes) if host else ""
    yield f"NodeList={nodes} SchedNodeList={hostlist.fold(planned)}" if planned else f"NodeList={nodes}"
    if host:
        yield f"BatchHost={host}"
    yield from common.size
    if console.details and host:
        yield from _layout(job.resources)


def _size(console: Console, job: JobInfo) -> Iterator[str]:
    most_cpus = "" if job.max_cpus is None else f"-{job.max_cpus}"
    yield (
        f"NumNodes={_node_range(job)} NumCPUs={job.cpu_count}{most_cpus} NumTasks={job.task_count or 'N/A'} "
        f"CPUs/Task={job.cpus_per_task} "
        f"ReqB:S:C:T=0:0:{job.cores_per_socket or '*'}:{job.threads_per_core or '*'}"
    )
    if console.has(changes.REQUESTED_AND_ALLOCATED_TRES_SHOWN):
        yield f"ReqTRES={format_tres(job.requested_tres)}"
        yield f"AllocTRES={format_tres(job.allocated_tres)}"
    else:
        yield f"TRES={format_tres(job.allocated_tres or job.requested_tres)}"
    yield (
        f"Socks/Node={job.sockets_per_node or '*'} NtasksPerN:B:S:C={job.tasks_per_node or 0}:0:"
        f"{job.tasks_per_socket or '*'}:{job.tasks_per_core or '*'} CoreSpec=*"
    )


def _node_range(job: JobInfo) -> object:
    least = job.node_count
    if job.state is not State.PENDING:
        return least
    if job.allowed_node_counts:
        return format_indices(job.allowed_node_counts)
    return f"{min(least, most)}-{most}" if (most := job.max_nodes) else least


def _layout(shares: tuple[NodeResources, ...]) -> Iterator[str]:
    totals: Counter[str] = Counter()
    for share in shares:
        for gres in share.gres:
            totals[gres_name(gres)] += gres.count
    yield "JOB_GRES=" + (",".join(f"{name}:{count}" for name, count in totals.items()) or NULL)
    for text, alike in groupby(shares, _share_text):
        yield f"  Nodes={hostlist.fold(share.node for share in alike)} {text}"


def _share_text(share: NodeResources) -> str:
    return f"CPU_IDs={format_indices(share.cpu_ids)} Mem={share.memory} GRES={format_held_gres(share.gres)}"


def _demands(console: Console, job: JobInfo) -> Iterator[str]:
    details, memory = job.details, job.min_memory
    yield (
        f"MinCPUsNode={job.min_cpus_per_node} MinMemory{memory.per}={format_size(memory.megabytes)} "
        f"MinTmpDiskNode={format_size(job.min_tmp_disk)}"
    )
    yield f"Features={or_null(job.features)} DelayBoot={format_duration(details.delay_boot)}"
    if details.batch_features:
        yield f"BatchFeatures={details.batch_features}"
    if details.cluster_features is not None:
        yield f"ClusterFeatures={details.cluster_features}"
    if job.preferred_features:
        yield f"Prefer={job.preferred_features}"
    if job.reservation:
        yield f"Reservation={job.reservation}"
    exclusive = (
        f" Exclusive={job.exclusive}" if console.has(changes.EXCLUSIVE_APART_FROM_OVERSUBSCRIBE) else ""
    )
    held = format_licenses(job.allocated_licenses) or NULL
    allocated = f" LicensesAlloc={held}" if console.has(changes.ALLOCATED_LICENSES_SHOWN) else ""
    yield (
        f"OverSubscribe={job.oversubscribe}{exclusive} Contiguous={job.is_contiguous:d} "
        f"Licenses={or_null(details.licenses)}{allocated} Network={or_null(details.network)}"
    )


def _files(console: Console, job: JobInfo) -> Iterator[str]:
    yield f"Command={or_null(job.command)}"
    if console.has(changes.SUBMIT_LINE_SHOWN):
        yield f"SubmitLine={job.submit_line}"
    yield f"WorkDir={job.work_dir}"
    details = job.details
    for label, text in (
        ("AdminComment", details.admin_comment),
        ("Comment", job.comment),
        ("Extra", details.extra),
    ):
        if text is not None:
            yield f"{label}={text}{'' if console.has(changes.NO_BLANK_AFTER_COMMENTS) else ' '}"
    if job.is_batch:
        yield f"StdErr={job.path('stderr', console.call.user_name)}"
        yield f"StdIn={job.path('stdin', console.call.user_name)}"
        yield f"StdOut={job.path('stdout', console.call.user_name)}"


def _extras(console: Console, job: JobInfo) -> Iterator[str]:
    details, tres = job.details, job.tres_specs
    if details.segment_size and console.has(changes.SEGMENT_SIZE_SHOWN):
        yield (
            f"SegmentSize={details.segment_size}"
            + " ConsolidateSegments=Yes" * details.consolidates_segments
            + " SpreadSegments=Yes" * details.spreads_segments
        )
    if details.switches:
        yield f"Switches={details.switches}@{format_duration(job.switch_wait)}"
    if details.cpu_frequency is not None:
        yield _frequency(console, details.cpu_frequency)
    if not console.has(changes.POWER_CAPS_AND_SENSORS_GONE):
        yield "Power="
    if details.gres_flags or job.kill_on_invalid_dependency is not None or job.is_spread:
        yield from _flags(console, job)
    if tres is not NO_TRES:
        specs = {
            "CpusPerTres": tres.cpus_per,
            "MemPerTres": tres.memory_per,
            "TresBind": tres.binding,
            "TresFreq": tres.frequency,
            "TresPerJob": tres.per_job,
            "TresPerNode": tres.per_node,
            "TresPerSocket": tres.per_socket,
            "TresPerTask": tres.per_task,
        }
        yield from (f"{label}={spec}" for label, spec in specs.items() if spec is not None)


def _mail(console: Console, job: JobInfo) -> Iterator[str]:
    details = job.details
    if details.mail_types:
        user = details.mail_user or console.call.user_name(job.uid)
        yield f"MailUser={user} MailType={','.join(details.mail_types)}"


def _closing(console: Console, job: JobInfo) -> Iterator[str]:
    details = job.details
    if job.tasks_per_gpu:
        yield f"NtasksPerTRES={job.tasks_per_gpu}"
    if details.container is not None or details.container_type:
        kind = f"ContainerType={or_null(details.container_type)} " * console.has(changes.CONTAINER_TYPE_SHOWN)
        identity = f" ContainerID={or_null(details.container_id)}" * console.has(changes.CONTAINER_ID_SHOWN)
        yield f"{kind}Container={or_null(details.container)}{identity}"
    if not console.has(changes.NO_EMPTY_LINE_IN_RECORDS):
        yield ""


def _frequency(console: Console, text: str) -> str:
    least, most, governor = split_frequency(text)
    if least:
        return f"CPU_min_freq={least} CPU_max_freq={most}" + f" Governor={governor}" * bool(governor)
    if governor:
        return f"Governor={governor}"
    return f"CPU_max_freq={most} " + "Governor=UserSpace" * console.has(changes.GOVERNOR_SHOWN_WITH_FREQUENCY)


def _flags(console: Console, job: JobInfo) -> Iterator[str]:
    as_fields = console.has(changes.JOB_FLAGS_AS_FIELDS)
    flags = [shown for word, shown in _GRES_FLAGS.items() if word in job.details.gres_flags]
    if (kills := job.kill_on_invalid_dependency) is not None:
        flags.append(f"Kill{'On' if as_fields else 'OIn'}InvalidDependent={'Yes' if kills else 'No'}")
    if job.is_spread:
        flags.append("SpreadJob=Yes")
    if flags:
        yield (" " if as_fields else "," * console.has(changes.JOB_FLAGS_SEPARATED)).join(flags)
