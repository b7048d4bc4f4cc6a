"""Jobs that wait for other jobs. A condition is looked at only when the job that it names changes."""

from collections import deque

from fakeslurm.model.records.jobs import Array, Job
from fakeslurm.model.scheduling.keeper import JobKeeper
from fakeslurm.model.state import ClusterState
from fakeslurm.releases import changes
from fakeslurm.syntax.dependencies import ALL_TASKS, Condition, DependencySpec, parse_dependency
from fakeslurm.vocabulary.job_request import JobRequest
from fakeslurm.vocabulary.refusals import Refusal
from fakeslurm.vocabulary.states import State

NEVER = "DependencyNeverSatisfied"

# What a job waits for: a job's or array's id with a task if it is only one, or a singleton's user and name.
Key = tuple[int, int | str | None]


class Dependencies:
    def __init__(self, cluster: ClusterState, controller: JobKeeper) -> None:
        self._controller = controller
        self._cluster = cluster
        self._dependents: dict[Key, dict[int, Job]] = {}
        self._corresponding: deque[Job] = deque()
        self._failed_tasks: dict[int, set[int | None]] = {}  # by array, as tasks are purged one by one
        self._unexamined: set[int] = set()  # Slurm does not look at a held job's conditions

    def resolve(self, text: str) -> DependencySpec | None:
        """Read --dependency against the jobs that the controller knows."""
        release, controller = self._cluster.site.release, self._controller
        if text.lower().startswith("expand:"):  # only with SchedulerParameters=permit_job_expansion
            raise Refusal.NOT_SUPPORTED.error()
        try:
            spec = parse_dependency(text, release=release)
        except ValueError:
            raise Refusal.DEPENDENCY.error() from None
        conditions = []
        for condition in spec.conditions:
            if condition.task_id in (None, ALL_TASKS) and condition.job_id in controller.arrays:
                conditions.append(condition._replace(task_id=ALL_TASKS))
            elif condition.kind == "singleton" or self._targets(condition):
                conditions.append(condition)
            elif release.has(changes.DEPENDENCY_ON_UNKNOWN_JOB_REFUSED) and condition.kind in (
                "afterok",
                "afternotok",
            ):
                raise Refusal.DEPENDENCY.error()
            elif spec.any_of:
                return None
        return spec._replace(conditions=tuple(dict.fromkeys(conditions))) if conditions else None

    def watch(self, job: Job) -> None:
        """Call when a job gets a dependency."""
        self._update(job)
        for condition in job.dependency.conditions if job.dependency else ():
            key = _key(job, condition)
            dependents = self._dependents.setdefault(key, {})
            is_out_of_order = condition.kind == "singleton" and job.id < next(reversed(dependents), 0)
            dependents[job.id] = job
            if is_out_of_order:
                self._dependents[key] = dict(sorted(dependents.items()))
            if condition.kind == "aftercorr" and job.waiting_tasks:
                self._corresponding.append(job)
                if any(target.finished for target in self._targets(condition)):
                    self._cluster.clock.after(0, self.split_corresponding)
        self._doom_if_hopeless(job)

    def catch_up(self, job: Job) -> None:
        """Call for a job that may just have been released."""
        if job.id in self._unexamined:
            self._unexamined.remove(job.id)
            self._update(job)
            self._doom_if_hopeless(job)

    def job_changed(self, job: Job) -> None:
        """Call when a job has started, has ended for good, or has lost waiting tasks."""
        array = job.array
        if job.finished:
            self._unexamined.discard(job.id)
        if array and job.finished:
            if job.state is not State.COMPLETED:
                self._failed_tasks.setdefault(array.id, set()).add(job.task_id)
            elif array.id in self._failed_tasks:
                self._failed_tasks[array.id].discard(job.task_id)
        if not self._dependents:
            return
        self.split_corresponding()
        keys: list[Key] = [(job.id, None)]
        if array:
            tasks = array.indices if job.task_id is None else (job.task_id,)
            keys += ((array.id, task) for task in (*tasks, ALL_TASKS))
        for key in keys:
            dependents = self._dependents.pop(key, {})
            for dependent in dependents.values():
                self._review(dependent)
            if left := {i: each for i, each in dependents.items() if each.dependency and not each.finished}:
                self._dependents.setdefault(key, {}).update(left)
        if job.finished:
            self.release_singleton(job.request)

    def split_corresponding(self) -> None:
        """aftercorr is decided task by task. Slurm splits such arrays a little after their submission."""
        controller = self._controller
        while self._corresponding:
            waiting = self._corresponding.popleft()
            while waiting.waiting_tasks and waiting.state is State.PENDING:
                task = controller.split(waiting, waiting.waiting_tasks[0])
                for condition in task.dependency.conditions if task.dependency else ():
                    self._dependents.get((condition.job_id, ALL_TASKS), {}).pop(task.id, None)
                self.watch(task)  # again, now that it is known which task it is
                controller.reconsider(task)

    def reason(self, job: Job) -> str:
        assert job.dependency
        failed = [condition.failed for condition in job.dependency.conditions]
        return NEVER if (all if job.dependency.any_of else any)(failed) else "Dependency"

    def _verdict(self, job: Job, condition: Condition) -> bool | None:
        """Whether a condition is met, or None while that is open."""
        if condition.failed:
            return False
        if condition.kind == "singleton":
            return None if self._has_namesake_ahead(job) else True
        if condition.kind == "aftercorr" and job.array and job.task_id is None:
            return None  # until the tasks have records of their own
        task_id = _key(job, condition)[1]
        array = self._controller.arrays.get(condition.job_id)
        if array and task_id == ALL_TASKS and condition.kind != "after":
            return self._array_verdict(array, condition)
        assert not isinstance(task_id, str)
        targets = self._targets(condition._replace(task_id=task_id))
        if not targets and array and condition.kind == "aftercorr" and task_id not in array.indices:
            return self._array_verdict(array, condition)
        if condition.kind == "after":
            return self._have_started(job, targets, condition.delay_minutes) or None
        if not all(target.finished for target in targets):
            return None
        if not targets:
            return True  # nothing is held against a job that has vanished
        return _judge(condition, all(target.state is State.COMPLETED for target in targets))

    def _array_verdict(self, array: Array, condition: Condition) -> bool | None:
        return None if array.unfinished else _judge(condition, not self._failed_tasks.get(array.id))

    def _has_namesake_ahead(self, job: Job) -> bool:
        namesakes = self._controller.unfinished_by_name.get(job.request.name, {}).values()
        return any(
            other.request.uid == job.request.uid and (other.id < job.id or other.state is not State.PENDING)
            for other in namesakes
            if other is not job
        )

    def _have_started(self, job: Job, targets: list[Job], delay_minutes: int) -> bool:
        if any(target.start_time is None for target in targets):
            return False
        clock = self._cluster.clock
        last_start = max((target.start_time or 0 for target in targets), default=0)
        left = last_start + clock.scaled(delay_minutes * 60) - clock.now
        if left > 1e-3:
            clock.after(left, lambda: self._review(job))
        return left <= 1e-3

    def _targets(self, condition: Condition) -> list[Job]:
        task_id = None if condition.task_id == ALL_TASKS else condition.task_id
        return self._controller.find(condition.job_id, task_id)

    def _update(self, job: Job) -> bool:
        """Drop the conditions that are met and mark those that have failed. Says whether there were any."""
        spec = job.dependency
        if not spec or self.reason(job) == NEVER:  # Slurm never looks at those again
            return False
        if not job.priority:
            self._unexamined.add(job.id)
            return False
        verdicts = [(condition, self._verdict(job, condition)) for condition in spec.conditions]
        left = tuple(each._replace(failed=met is False) for each, met in verdicts if not met)
        met = not left or (spec.any_of and len(left) < len(spec.conditions))
        job.dependency = None if met else spec._replace(conditions=left)
        return job.dependency != spec

    def _review(self, job: Job) -> None:
        if job.state is State.PENDING and self._update(job):
            job.is_accounted |= not job.dependency
            self._controller.reconsider(job)
            self._doom_if_hopeless(job)

    def release_singleton(self, request: JobRequest) -> None:
        """Call when a job of this user and name has ended, has returned to the queue, or has been renamed.

        Only the waiter with the lowest id can be next, so a long chain is not walked at each end.
        """
        key = request.uid, request.name
        waiting = self._dependents.get(key, {})
        while waiting:
            job = next(iter(waiting.values()))
            self._review(job)
            conditions = job.dependency.conditions if job.dependency and not job.finished else ()
            if any(_key(job, condition) == key for condition in conditions):
                return
            del waiting[job.id]
        self._dependents.pop(key, None)

    def _doom_if_hopeless(self, job: Job) -> None:
        """Through the event queue, as each cancellation can doom the next job of a long chain."""
        kills = job.request.kill_on_invalid_dependency
        if kills is None:
            kills = self._cluster.site.kill_on_invalid_dependency
        if job.dependency and kills and self.reason(job) == NEVER:
            self._cluster.clock.after(0, lambda: self._cancel(job))

    def _cancel(self, job: Job) -> None:
        if job.state is State.PENDING and job.reason == NEVER:
            self._controller.cancel_pending(job, by=None)


def _key(job: Job, condition: Condition) -> Key:
    if condition.kind == "singleton":
        return job.request.uid, job.request.name
    if condition.kind == "aftercorr" and condition.task_id == ALL_TASKS and job.task_id is not None:
        return condition.job_id, job.task_id
    return condition.job_id, condition.task_id


def _judge(condition: Condition, succeeded: bool) -> bool:
    return {"afterok": succeeded, "aftercorr": succeeded, "afternotok": not succeeded}.get(
        condition.kind, True
    )
