"""Jobs that wait for other jobs. A condition is looked at only when the job that it names changes."""

from __future__ import annotations

from typing import TYPE_CHECKING

from fakeslurm.model.errors import SlurmError
from fakeslurm.model.jobs import Job
from fakeslurm.model.states import State
from fakeslurm.syntax.dependencies import ALL_TASKS, Condition, DependencySpec, parse_dependency

if TYPE_CHECKING:
    from fakeslurm.model.cluster import SimulatedCluster

PROBLEM = "Job dependency problem"


class Dependencies:
    def __init__(self, cluster: SimulatedCluster) -> None:
        self._cluster = cluster
        self._dependents: dict[int | str, dict[int, Job]] = {}  # by job id, or by name for singletons
        self._corresponding: list[Job] = []

    def resolve(self, text: str) -> DependencySpec | None:
        """Read --dependency against the jobs that the controller knows."""
        version = self._cluster.config.version
        try:
            spec = parse_dependency(text, release=version.release)
        except ValueError:
            raise SlurmError(PROBLEM) from None
        controller = self._cluster.controller
        conditions = []
        for condition in spec.conditions:
            if condition.task_id is None and condition.job_id in controller.arrays:
                conditions.append(condition._replace(task_id=ALL_TASKS))
            elif condition.kind == "singleton" or self._targets(condition):
                conditions.append(condition)
            elif version.refuses_unknown_dependency and condition.kind in ("afterok", "afternotok"):
                raise SlurmError(PROBLEM)
        return spec._replace(conditions=tuple(dict.fromkeys(conditions))) if conditions else None

    def watch(self, job: Job) -> None:
        """Call when a job gets a dependency."""
        self._drop_met(job)
        for condition in job.dependency.conditions if job.dependency else ():
            self._dependents.setdefault(condition.job_id or job.request.name, {})[job.id] = job
            if condition.kind == "aftercorr" and job.waiting_tasks:
                self._corresponding.append(job)
        if job.dependency and job.request.kill_on_invalid_dependency:
            self._cluster.clock.after(0, lambda: self._review(job))

    def job_changed(self, job: Job) -> None:
        if not self._dependents:
            return
        self.split_corresponding()
        keys: list[int | str] = [job.id, job.array.id if job.array else job.id, job.request.name]
        for key in dict.fromkeys(keys):
            dependents = self._dependents.pop(key, {})
            for dependent in dependents.values():
                self._review(dependent)
            if left := {i: each for i, each in dependents.items() if each.dependency and not each.finished}:
                self._dependents.setdefault(key, {}).update(left)

    def split_corresponding(self) -> None:
        """aftercorr is decided task by task. Slurm splits such arrays a little after their submission."""
        controller = self._cluster.controller
        while self._corresponding:
            waiting = self._corresponding.pop(0)
            while waiting.waiting_tasks and waiting.state is State.PENDING:
                task = controller.split(waiting, waiting.waiting_tasks[0])
                self._drop_met(task)
                controller.reconsider(task)

    def reason(self, job: Job) -> str:
        assert job.dependency
        failed = [self.verdict(job, condition) is False for condition in job.dependency.conditions]
        never = all(failed) if job.dependency.any_of else any(failed)
        return "DependencyNeverSatisfied" if never else "Dependency"

    def describe(self, job: Job) -> str | None:
        """As squeue and scontrol show it: afterok:1(unfulfilled),afterany:2_*(failed)."""
        if not job.dependency:
            return None
        parts = []
        for condition in job.dependency.conditions:
            text = condition.kind + (f":{condition.job_id}" if condition.job_id else "")
            if condition.task_id is not None:
                text += "_*" if condition.task_id == ALL_TASKS else f"_{condition.task_id}"
            if condition.delay_minutes:
                text += f"+{condition.delay_minutes}"
            parts.append(text + ("(failed)" if self.verdict(job, condition) is False else "(unfulfilled)"))
        return ("?" if job.dependency.any_of else ",").join(parts)

    def verdict(self, job: Job, condition: Condition) -> bool | None:
        """Whether a condition is met, or None while that is open. Met ones are dropped at once."""
        if condition.kind == "singleton":
            namesakes = self._cluster.controller.unfinished_by_name.get(job.request.name, {}).values()
            ahead = (
                other.request.uid == job.request.uid
                and (other.id < job.id or other.state is not State.PENDING)
                for other in namesakes
                if other is not job
            )
            return None if any(ahead) else True
        if condition.kind == "aftercorr" and job.task_id is not None and condition.task_id == ALL_TASKS:
            condition = condition._replace(task_id=job.task_id)
        targets = self._targets(condition)
        if not targets:
            return False  # purged, so it had ended without meeting the condition
        if condition.kind == "after":
            return all(target.start_time is not None for target in targets) or None
        if not all(target.finished for target in targets):
            return None
        succeeded = all(target.state is State.COMPLETED for target in targets)
        return {"afterok": succeeded, "aftercorr": succeeded, "afternotok": not succeeded}.get(
            condition.kind, True
        )

    def _targets(self, condition: Condition) -> list[Job]:
        task_id = None if condition.task_id == ALL_TASKS else condition.task_id
        return self._cluster.controller.find(condition.job_id, task_id)

    def _drop_met(self, job: Job) -> None:
        if spec := job.dependency:
            left = tuple(condition for condition in spec.conditions if not self.verdict(job, condition))
            met = not left or (spec.any_of and len(left) < len(spec.conditions))
            job.dependency = None if met else spec._replace(conditions=left)

    def _review(self, job: Job) -> None:
        if job.state is not State.PENDING or not job.dependency:
            return
        self._drop_met(job)
        controller = self._cluster.controller
        controller.reconsider(job)
        if job.reason == "DependencyNeverSatisfied" and job.request.kill_on_invalid_dependency:
            controller.cancel_pending(job, by=None)
