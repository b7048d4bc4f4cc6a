"""What scheduling needs from the controller above it."""

from collections.abc import Mapping
from typing import Protocol

from fakeslurm.model.records.jobs import Array, Job
from fakeslurm.vocabulary.states import State


class JobKeeper(Protocol):
    @property
    def jobs(self) -> Mapping[int, Job]: ...

    @property
    def arrays(self) -> Mapping[int, Array]: ...

    @property
    def unfinished_by_name(self) -> Mapping[str, Mapping[int, Job]]: ...

    @property
    def unfinished(self) -> Mapping[int, Job]: ...

    @property
    def unfinished_by_membership(self) -> Mapping[tuple[int, str, str], int]: ...

    def find(self, job_id: int, task_id: int | None = None) -> list[Job]: ...

    def split(self, waiting: Job, task_id: int, *, to_start: bool = False) -> Job: ...

    def report_waiting_tasks(self, waiting: Job) -> None: ...

    def reconsider(self, job: Job) -> None: ...

    def cancel_pending(self, job: Job, *, by: int | None, state: State = ...) -> None: ...
