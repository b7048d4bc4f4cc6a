"""The lines of `scontrol show job`."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import groupby

from fakeslurm.commands import job_view
from fakeslurm.commands.console import Console, or_null
from fakeslurm.model.records.jobs import Job
from fakeslurm.model.records.nodes import Share, node_list
from fakeslurm.site.description import Gres
from fakeslurm.syntax.arrays import format_indices
from fakeslurm.syntax.durations import UNLIMITED, format_duration
from fakeslurm.syntax.filenames import NO_TASK, in_folder
from fakeslurm.syntax.profiles import FREQUENCY_WORDS, GOVERNORS
from fakeslurm.syntax.sizes import format_size
from fakeslurm.vocabulary import wait_status
from fakeslurm.vocabulary.states import LIVE, State

_FREQUENCY_WORDS = {word.lower(): word for word in FREQUENCY_WORDS}


def limit_text(minutes: int | None) -> str:
    return "UNLIMITED" if minutes is None or minutes == UNLIMITED else format_duration(minutes * 60)


def job_lines(console: Console, job: Job, task_id: int | None = None) -> Iterator[str]:
    """With `task_id`, a waiting record is shown as that one of its tasks."""
    yield from _identity(console, job, task_id)
    yield from _times(console, job)
    yield from _resources(console, job)
    yield from _files(console, job, task_id)
    yield from _extras(console, job)
    yield ""


def _identity(console: Console, job: Job, task_id: int | None) -> Iterator[str]:
    call, request = console.call, job.request
    array = ""
    if job.array:
        task = job.task_id if task_id is None else task_id
        tasks = job_view.task_list(job, call.env) if task is None else task
        tasks = NO_TASK if job.forgotten_tasks else tasks
        array = f" ArrayJobId={job.array.id} ArrayTaskId={tasks}"
        array += f" ArrayTaskThrottle={job.array.throttle}" if job.array.throttle else ""
    yield f"JobId={job.id}{array} JobName={request.name}"
    yield (
        f"UserId={call.user_name(request.uid)}({request.uid}) "
        f"GroupId={call.group_name(request.gid)}({request.gid}) "
        f"MCS_label={'N/A' if request.details.mcs_label is None else request.details.mcs_label}"
    )
    account, qos = request.account or "(null)", job_view.qos(job, call.cluster)
    yield f"Priority={job.priority} Nice={request.nice} Account={account} QOS={qos}"
    dependency = or_null(call.cluster.controller.dependencies.describe(job))
    yield f"JobState={job.shown_state} Reason={job.reason.replace(' ', '_')} Dependency={dependency}"
    yield (
        f"Requeue={request.requeue:d} Restarts={job.restarts + (job.requeuing is not None)} "
        f"BatchFlag={request.script is not None:d} Reboot={request.details.reboot:d} "
        f"ExitCode={wait_status.format_status(job.shown_status)}"
    )
    if console.details:
        yield f"DerivedExitCode={wait_status.format_status(job.derived_status)}"


def _times(console: Console, job: Job) -> Iterator[str]:
    request, now, moment = job.request, console.call.now, console.moment
    minimum = limit_text(request.time_min) if request.time_min else "N/A"
    ran = format_duration(job.run_time(now))
    yield f"RunTime={ran} TimeLimit={limit_text(job.time_limit)} TimeMin={minimum}"
    yield f"SubmitTime={moment(job.submit_time)} EligibleTime={moment(job.eligible_time or job.begin_time)}"
    yield f"AccrueTime={moment(_accrue_time(job, now))}"
    if job.resize_time:
        yield f"ResizeTime={moment(job.resize_time)}"
    end = None if job.time_limit == UNLIMITED and job.state in LIVE else job_view.end_time(job, now)
    yield (
        f"StartTime={moment(job_view.start_time(job, now))} EndTime={moment(end)} "
        f"Deadline={moment(request.deadline, 'N/A')}"
    )
    looked_at = job.start_time if job.allocation else job.submit_time
    yield (
        f"SuspendTime={moment(job.suspend_time, 'None')} SecsPreSuspend={int(job.ran_before_suspend)} "
        f"LastSchedEval={moment(looked_at)} Scheduler=Main"
    )


def _resources(console: Console, job: Job) -> Iterator[str]:
    cluster, request, details = console.call.cluster, job.request, job.request.details
    yield f"Partition={job.partition} AllocNode:Sid={job_view.alloc_node(job)}:{request.submit_session}"
    required, excluded = (
        job_view.host_names(names) or "(null)" for names in (request.required_nodes, request.excluded_nodes)
    )
    yield f"ReqNodeList={required} ExcNodeList={excluded}"
    yield f"NodeList={node_list(job.current_shares())}"
    if host := job_view.batch_host(job):
        yield f"BatchHost={host}"
    most_cpus = "" if request.max_total_cpus is None or job.allocation else f"-{request.max_total_cpus}"
    yield (
        f"NumNodes={_node_range(console, job)} "
        f"NumCPUs={job_view.cpu_count(job)}{most_cpus} "
        f"NumTasks={job_view.task_count(job)} CPUs/Task={request.cpus_per_task or 1} "
        f"ReqB:S:C:T=0:0:{request.cores_per_socket or '*'}:{request.threads_per_core or '*'}"
    )
    requested, allocated = (
        job_view.requested_tres(job, cluster.inventory, cluster.site),
        job_view.allocated_tres(job),
    )
    if console.old:
        yield f"TRES={allocated or requested}"
    else:
        yield f"ReqTRES={requested}"
        yield f"AllocTRES={or_null(allocated)}"
    yield (
        f"Socks/Node={request.sockets_per_node or '*'} NtasksPerN:B:S:C={request.ntasks_per_node or 0}:0:"
        f"{request.ntasks_per_socket or '*'}:{request.ntasks_per_core or '*'} CoreSpec=*"
    )
    if console.details and job.allocation:
        yield from _layout(console, job)
    yield (
        f"MinCPUsNode={job_view.min_cpus_per_node(job)} MinMemory{_least_memory(console, job)} "
        f"MinTmpDiskNode={format_size(request.tmp_disk)}"
    )
    delay = format_duration(details.delay_boot)
    yield f"Features={or_null(request.constraint)} DelayBoot={delay}"
    if details.cluster_features is not None:
        yield f"ClusterFeatures={details.cluster_features}"
    if request.prefer:
        yield f"Prefer={request.prefer}"
    yield (
        f"OverSubscribe={job_view.oversubscribe(job, cluster.inventory)} Contiguous={request.contiguous:d} "
        f"Licenses={or_null(details.licenses)} Network={or_null(details.network)}"
    )


def _accrue_time(job: Job, now: float) -> float | None:
    if job.restarts:
        return job.eligible_time or job.begin_time
    if job.request.script is None and job.start_time == job.submit_time:  # an srun that never waited
        return None
    return job.eligible_time if job.eligible_time and job.eligible_time <= now else None


def _node_range(console: Console, job: Job) -> str:
    if job.request.node_counts and not job.allocation:
        return format_indices(job.request.node_counts)
    least, most = job_view.node_range(job, console.call.cluster)
    return f"{min(least, most)}-{most}" if most else str(least)


def _least_memory(console: Console, job: Job) -> str:
    if job.request.memory_per_gpu and not console.old:
        return f"TRES={format_size(job.request.memory_per_gpu)}"
    amount, per_cpu = job_view.min_memory(job, console.call.site)
    return f"{'CPU' if per_cpu else 'Node'}={format_size(amount)}"


def _layout(console: Console, job: Job) -> Iterator[str]:
    totals: Counter[str] = Counter()
    for share in job.allocation:
        for gres in share.gres:
            totals[_gres_name(gres)] += gres.count
    yield "JOB_GRES=" + (",".join(f"{name}:{count}" for name, count in totals.items()) or "(null)")
    for text, shares in groupby(job.allocation, lambda share: _share_text(console, job, share)):
        yield f"  Nodes={node_list(tuple(shares))} {text}"


def _gres_name(gres: Gres) -> str:
    return f"{gres.name}:{gres.type}" if gres.type else gres.name


def _share_text(console: Console, job: Job, share: Share) -> str:
    """The model counts CPUs and does not number them, so a node's jobs get theirs in order of starting."""
    neighbours = (console.call.cluster.controller.jobs[job_id] for job_id in share.node.job_ids)
    first = sum(
        theirs.cpus
        for other in neighbours
        if (other.start_time or 0, other.id) < (job.start_time or 0, job.id) and other.state is State.RUNNING
        for theirs in other.allocation
        if theirs.node is share.node
    )
    first = max(min(first, share.node.config.cpus - share.cpus), 0)
    gres = ",".join(
        f"{_gres_name(each)}:{each.count}(IDX:{format_indices(each.indices)})"
        if each.indices
        else f"{_gres_name(each)}(CNT:{each.count})"
        for each in share.gres
    )
    return f"CPU_IDs={format_indices(range(first, first + share.cpus))} Mem={share.memory} GRES={gres}"


def _files(console: Console, job: Job, task_id: int | None) -> Iterator[str]:
    request = job.request
    yield f"Command={or_null(job_view.command(job, console.call.release))}"
    yield f"WorkDir={request.work_dir}"
    details = request.details
    comments = {"AdminComment": details.admin_comment, "Comment": request.comment, "Extra": details.extra}
    for label, text in comments.items():
        if text is not None:
            yield f"{label}={text} "
    if request.script is not None:
        patterns = {
            "StdErr": job.stderr_pattern,
            "StdIn": request.stdin or "/dev/null",
            "StdOut": job.stdout_pattern,
        }
        for label, pattern in patterns.items():
            yield f"{label}={_path(console, job, pattern, task_id)}"


def _path(console: Console, job: Job, pattern: str, task_id: int | None) -> str:
    if task_id is not None:
        pattern = pattern.replace("%a", str(task_id))
    user = console.call.user_name(job.request.uid) if "%u" in pattern else ""
    if console.old:  # knows five letters, and neither widths nor %%
        whole = {letter: job.output_path(f"/%{letter}", user)[1:] for letter in "Aajux"}
        for letter, value in whole.items():
            pattern = pattern.replace(f"%{letter}", value)
        return in_folder(job.request.work_dir, pattern)
    return job.output_path(pattern, user, task_digit=True)


def _extras(console: Console, job: Job) -> Iterator[str]:
    request, details, tres = job.request, job.request.details, job.request.tres
    if count := details.switches:
        wait = min(details.switch_wait, console.call.site.max_switch_wait)
        yield f"Switches={count}@{format_duration(wait)}"
    if details.cpu_frequency is not None:
        yield _frequency(console, details.cpu_frequency)
    if console.old:
        yield "Power="
    if flags := list(_flags(job)):
        yield ("" if console.old else ",").join(flags)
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
    if details.mail_types:
        user = details.mail_user or console.call.user_name(request.uid)
        yield f"MailUser={user} MailType={','.join(details.mail_types)}"
    if request.ntasks_per_gpu:
        yield f"NtasksPerTRES={request.ntasks_per_gpu}"
    if details.container is not None:
        identity = "" if console.old else f" ContainerID={or_null(details.container_id)}"
        yield f"Container={details.container}{identity}"


def _frequency(console: Console, text: str) -> str:
    """From [MIN-]MAX[:GOVERNOR], or a governor alone."""
    words = [_FREQUENCY_WORDS.get(word.lower(), word) for word in re.split("[-:]", text)]
    if len(words) > 1:
        return " ".join(map("{}={}".format, ("CPU_min_freq", "CPU_max_freq", "Governor"), words))
    if words[0] in GOVERNORS:
        return f"Governor={words[0]}"
    return f"CPU_max_freq={words[0]} {'' if console.old else 'Governor=UserSpace'}"


def _flags(job: Job) -> Iterator[str]:
    for word, shown in ("disable-binding", "No"), ("enforce-binding", "Yes"):
        if word in job.request.details.gres_flags:
            yield f"GresEnforceBind={shown}"
    if job.request.kill_on_invalid_dependency is not None:
        yield f"KillOInInvalidDependent={'Yes' if job.request.kill_on_invalid_dependency else 'No'}"
    if job.request.spread:
        yield "SpreadJob=Yes"
