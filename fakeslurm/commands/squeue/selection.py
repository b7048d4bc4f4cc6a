"""Which of the controller's records become rows. A row may be a changed copy of its record."""

from collections.abc import Callable, Collection, Iterator

from msgspec.structs import replace

from fakeslurm.commands.invocation import Invocation
from fakeslurm.commands.job_view import qos
from fakeslurm.commands.layout import NULL
from fakeslurm.commands.squeue.options import Query, Wanted
from fakeslurm.commands.squeue.step_fields import StepRow
from fakeslurm.commands.squeue.view import View
from fakeslurm.model.records.jobs import Job
from fakeslurm.syntax.arrays import format_stepped
from fakeslurm.vocabulary.job_request import JobRequest
from fakeslurm.vocabulary.states import State

Test = Callable[[Job], object]
NO_REQUEST = JobRequest(
    name=NULL, uid=0, gid=0, account=NULL, qos=NULL, min_nodes=0, memory_per_node=0, work_dir=NULL
)


def select_jobs(view: View, query: Query, jobs: list[Job]) -> list[Job]:
    if "only-job-state" in query.given:
        jobs = [_state_alone(view, job) for job in jobs]
    for test in _job_tests(view.call, query):
        jobs = list(filter(test, jobs))
    if query.jobs is not None:
        jobs = list(_named(view, jobs, query.jobs))
    if "priority" in query.given:
        jobs = list(_by_partition(jobs, query.names("partitions")))
    return jobs if query.given.keys() & {"array", "array-unique"} else _combined(view, jobs)


def _state_alone(view: View, job: Job) -> Job:
    times = dict.fromkeys(("begin_time", "eligible_time", "start_time", "end_time"))
    row = replace(job, request=NO_REQUEST, partition=NULL, allocation=(), dependency=None, **times)
    row.submit_time = row.time_limit = row.priority = 0
    row.reason = "None"
    view.relisted.add(row)
    return row


def select_steps(call: Invocation, query: Query, jobs: list[Job]) -> list[StepRow]:
    jobs = [job for job in jobs if job.steps]
    for test in _owner_and_partition_tests(call, query):
        jobs = list(filter(test, jobs))
    if (wanted := query.jobs) is not None:
        jobs = [job for job in jobs if any(_is_job(job, each) for each in wanted)]
    rows = [StepRow(job, step) for job in jobs for step in job.steps]
    if (steps := query.steps) is not None:
        rows = [r for r in rows if any(_is_job(r.job, w) and w.step_id == r.step.id for w in steps)]
    if (nodes := query.nodes) is not None:
        rows = [row for row in rows if any(share.node.name in nodes for share in row.step.allocation)]
    return rows


def _owner_and_partition_tests(call: Invocation, query: Query) -> Iterator[Test]:
    if (users := query.users) is not None:
        yield lambda job: job.request.uid in users
    if "notme" in query.given:
        yield lambda job: job.request.uid != call.caller.uid
    if (names := query.names("partitions")) is not None:
        partitions = set(names)
        yield lambda job: not partitions.isdisjoint(job.partition.split(","))


def _job_tests(call: Invocation, query: Query) -> Iterator[Test]:
    if (states := query.states) is None:
        yield lambda job: not job.finished
    elif query.given["states"].lower() != "all":
        yield lambda job: job.shown_state in states
    yield from _owner_and_partition_tests(call, query)
    texts: dict[str, Callable[[Job], str]] = {
        "name": lambda job: job.request.name,
        "accounts": lambda job: job.request.account,
        "qos": lambda job: qos(job, call.cluster),
    }
    for option, text_of in texts.items():
        if (names := query.names(option)) is not None:
            yield _ignoring_case(names, text_of)
    if (nodes := query.nodes) is not None:
        yield lambda job: any(share.node.name in nodes for share in job.current_shares())
    if "licenses" in query.given or "reservation" in query.given:
        yield lambda job: False  # the cluster has neither, so no job holds one


def _ignoring_case(names: Collection[str], text_of: Callable[[Job], str]) -> Test:
    def folded(text: str) -> bytes:
        return text.encode(errors="surrogateescape").lower()

    wanted = set(map(folded, names))
    return lambda job: folded(text_of(job)) in wanted


def _is_job(job: Job, wanted: Wanted) -> bool:
    in_array = job.array is not None and job.array.id == wanted.job_id
    if wanted.task_id is None:
        return in_array or job.id == wanted.job_id
    return in_array and job.task_id == wanted.task_id


def _named(view: View, jobs: list[Job], wanted: list[Wanted]) -> Iterator[Job]:
    """The jobs that --jobs names. Tasks named before their whole array are all that is left of it."""
    whole: set[int] = set()
    tasks: set[tuple[int, int | None]] = set()
    for each in wanted:
        if each.task_id is None:
            whole.add(each.job_id)
        elif each.job_id not in whole:
            tasks.add((each.job_id, each.task_id))
    for job in jobs:
        array = job.array
        if array and tasks and (left := [t for t in job.waiting_tasks or () if (array.id, t) in tasks]):
            yield _task_row(job, left[0]) if len(left) == 1 else _with_tasks(view, job, left)
        elif job.id in whole or (array and (array.id in whole or (array.id, job.task_id) in tasks)):
            yield job


def _task_row(waiting: Job, task_id: int) -> Job:
    return replace(waiting, task_id=task_id, waiting_tasks=None)


def _with_tasks(view: View, waiting: Job, tasks: list[int]) -> Job:
    row = replace(waiting, waiting_tasks=tasks)
    view.relisted.add(row)
    return row


def _by_partition(jobs: list[Job], wanted: Collection[str] | None) -> Iterator[Job]:
    for job in jobs:
        if "," not in job.partition:
            yield job
            continue
        for name in job.partition.split(","):
            if wanted is None or name in wanted:
                yield replace(job, partition=name)


def by_task(view: View, jobs: list[Job]) -> Iterator[Job]:
    """squeue reads the tasks back from their list, and stops one short in a list like 1-19:2."""
    for job in jobs:
        if tasks := job.waiting_tasks:
            stepped = job not in view.relisted and ":" in format_stepped(tasks)
            yield from (_task_row(job, task) for task in (tasks[:-1] if stepped else tasks))
        else:
            yield job


def _combined(view: View, jobs: list[Job]) -> list[Job]:
    """Pending tasks that have records of their own are shown as part of their array's waiting record."""

    def kind(job: Job) -> tuple[object, ...]:
        return job.array and job.array.id, job.request.name, job.partition

    pending = [job for job in jobs if job.array and job.state is State.PENDING]
    waiting = {kind(job): job for job in pending if job.waiting_tasks}
    joining: dict[Job, list[Job]] = {}
    for job in pending:
        if not job.waiting_tasks and (record := waiting.get(kind(job))):
            joining.setdefault(record, []).append(job)
    if not joining:
        return jobs
    gone = {task for tasks in joining.values() for task in tasks}
    return [_joined(view, job, joining[job]) if job in joining else job for job in jobs if job not in gone]


def _joined(view: View, waiting: Job, tasks: list[Job]) -> Job:
    row = _with_tasks(
        view, waiting, sorted([*(waiting.waiting_tasks or ()), *(task.task_id or 0 for task in tasks)])
    )
    for task in tasks:
        if task.reason not in row.reason:
            row.reason += f",{task.reason}"
    return row
