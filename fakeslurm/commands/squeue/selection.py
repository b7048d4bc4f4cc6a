"""Which of the controller's records become rows. A row may be a changed copy of its record."""

from collections.abc import Callable, Collection, Iterator
from operator import attrgetter

from fakeslurm.commands.invocation import Invocation
from fakeslurm.commands.squeue.options import Query
from fakeslurm.commands.squeue.view import View
from fakeslurm.rpc.job_info import JobInfo
from fakeslurm.rpc.load_jobs import JobId
from fakeslurm.rpc.resource_text import NULL
from fakeslurm.rpc.step_info import StepInfo
from fakeslurm.syntax.arrays import format_stepped
from fakeslurm.vocabulary.states import State

Test = Callable[[JobInfo], object]


def filter_jobs(call: Invocation, query: Query, jobs: list[JobInfo]) -> list[JobInfo]:
    for test in _job_tests(call, query):
        jobs = list(filter(test, jobs))
    return jobs if query.jobs is None else list(_named(jobs, query.jobs))


def select_jobs(view: View, query: Query, jobs: list[JobInfo]) -> list[JobInfo]:
    jobs = filter_jobs(view.call, query, jobs)
    if view.by_partition:
        jobs = list(_by_partition(jobs, query.names("partitions")))
    return jobs if query.given.keys() & {"array", "array-unique"} else _combined(jobs)


def select_steps(call: Invocation, query: Query, steps: list[StepInfo]) -> list[StepInfo]:
    for test in _owner_and_partition_tests(call, query):
        steps = [step for step in steps if test(step.job)]
    if (jobs := query.jobs) is not None:
        steps = [step for step in steps if any(_is_job(step.job, each) for each in jobs)]
    if (wanted := query.steps) is not None:
        steps = [s for s in steps if any(_is_job(s.job, w.job) and w.step_id == s.id for w in wanted)]
    if (nodes := query.nodes) is not None:
        steps = [step for step in steps if not nodes.isdisjoint(step.nodes)]
    return steps


def _owner_and_partition_tests(call: Invocation, query: Query) -> Iterator[Test]:
    if (users := query.users) is not None:
        yield lambda job: job.uid in users
    if "notme" in query.given:
        yield lambda job: job.uid != call.caller.uid
    if (names := query.names("partitions")) is not None:
        partitions = set(names)
        yield lambda job: not partitions.isdisjoint(job.partition.split(","))


def _job_tests(call: Invocation, query: Query) -> Iterator[Test]:
    if query.states is None and query.jobs:  # otherwise the request has left them out
        yield lambda job: not job.is_finished
    if (states := query.chosen_states) is not None:
        yield lambda job: job.shown_state in states
    yield from _owner_and_partition_tests(call, query)
    texts: dict[str, Callable[[JobInfo], str]] = {
        "name": lambda job: job.name,
        "accounts": lambda job: job.account,
        "qos": lambda job: NULL if job.qos is None else job.qos,
    }
    for option, text_of in texts.items():
        if (names := query.names(option)) is not None:
            yield _ignoring_case(names, text_of)
    if (nodes := query.nodes) is not None:
        yield lambda job: not nodes.isdisjoint(job.nodes)
    if query.running_over:
        yield lambda job: job.state is State.RUNNING and job.run_time > query.running_over
    if query.running_under:
        yield lambda job: job.state is State.RUNNING and job.run_time < query.running_under
    if (licenses := query.names("licenses")) is not None:
        yield lambda job: any(
            item.split(":")[0] in licenses for item in (job.details.licenses or "").split(",")
        )
    if "reservation" in query.given:
        yield lambda job: job.reservation == query.given["reservation"]


def _ignoring_case(names: Collection[str], text_of: Callable[[JobInfo], str]) -> Test:
    def folded(text: str) -> bytes:
        return text.encode(errors="surrogateescape").lower()

    wanted = set(map(folded, names))
    return lambda job: folded(text_of(job)) in wanted


def _is_job(job: JobInfo, wanted: JobId) -> bool:
    in_array = job.array_id == wanted.job_id
    if wanted.task_id is None:
        return in_array or job.id == wanted.job_id
    return in_array and job.task_id == wanted.task_id


def _named(jobs: list[JobInfo], wanted: list[JobId]) -> Iterator[JobInfo]:
    """The jobs that --jobs names. Tasks named before their whole array are all that is left of it."""
    whole: set[int] = set()
    tasks: set[tuple[int, int | None]] = set()
    sluids = {each.sluid for each in wanted if each.sluid}
    for each in wanted:
        if each.task_id is None:
            whole.add(each.job_id)
        elif each.job_id not in whole:
            tasks.add((each.job_id, each.task_id))
    for job in jobs:
        array = job.array_id
        if array and tasks and (left := [t for t in job.waiting_tasks if (array, t) in tasks]):
            yield job.as_task(left[0]) if len(left) == 1 else job.with_tasks(left, job.reason)
        elif (
            job.id in whole
            or array in whole
            or job.het_id in whole
            or (array, job.task_id) in tasks
            or (sluids and job.sluid in sluids)
        ):
            yield job


def _by_partition(jobs: list[JobInfo], wanted: Collection[str] | None) -> Iterator[JobInfo]:
    for job in jobs:
        if "," not in job.partition:
            yield job
            continue
        for name in job.partition.split(","):
            if wanted is None or name in wanted:
                yield job.in_partition(name)


def by_task(view: View, jobs: list[JobInfo]) -> Iterator[JobInfo]:
    """squeue reads the tasks back from their list, and stops one short in a list like 1-19:2."""
    for job in jobs:
        if tasks := job.waiting_tasks:
            stepped = not view.relists(job) and ":" in format_stepped(tasks)
            yield from (job.as_task(task) for task in (tasks[:-1] if stepped else tasks))
        else:
            yield job


def _combined(jobs: list[JobInfo]) -> list[JobInfo]:
    """Pending tasks that have records of their own are shown as part of their array's waiting record."""

    def kind(job: JobInfo) -> tuple[object, ...]:
        return job.array_id, job.name, job.partition

    pending = [job for job in filter(attrgetter("array_id"), jobs) if job.state is State.PENDING]
    waiting = {kind(job): job for job in pending if job.waiting_tasks}
    joining: dict[JobInfo, list[JobInfo]] = {}
    for job in pending:
        if not job.waiting_tasks and (record := waiting.get(kind(job))):
            joining.setdefault(record, []).append(job)
    if not joining:
        return jobs
    gone = {task for tasks in joining.values() for task in tasks}
    return [_joined(job, joining[job]) if job in joining else job for job in jobs if job not in gone]


def _joined(waiting: JobInfo, tasks: list[JobInfo]) -> JobInfo:
    reason = waiting.reason
    for task in tasks:
        if task.reason not in reason:
            reason += f",{task.reason}"
    return waiting.with_tasks([*waiting.waiting_tasks, *(task.task_id or 0 for task in tasks)], reason)
