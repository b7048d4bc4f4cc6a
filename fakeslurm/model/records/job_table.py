"""The jobs that the controller remembers, and the ways to look them up."""

from collections import Counter
from collections.abc import Container
from itertools import chain

from msgspec.structs import replace

from fakeslurm.model.records.jobs import Array, Job
from fakeslurm.site.description import Site


class JobTable:
    def __init__(self, site: Site) -> None:
        self._site = site
        self.jobs: dict[int, Job] = {}  # until they are purged
        self.unfinished: dict[int, Job] = {}
        self.unfinished_by_name: dict[str, dict[int, Job]] = {}
        self.unfinished_by_user: Counter[int] = Counter()  # these two count each task of an array
        self.unfinished_by_membership: Counter[tuple[int, str, str]] = (
            Counter()
        )  # association, QOS, partition
        self.arrays: dict[int, Array] = {}
        self._array_tasks = 0  # that those were submitted with
        self.upcoming_id = site.first_job_id

    def find(self, job_id: int, task_id: int | None = None) -> list[Job]:
        """The records that an id stands for. A task that still waits is found as its waiting record."""
        array = self.arrays.get(job_id)
        if array is None:
            return [self.jobs[job_id]] if task_id is None and job_id in self.jobs else []
        if task_id is None:
            return array.records()
        if task_id in array.tasks:
            return [array.tasks[task_id]]
        return [array.waiting] if array.waiting and task_id in (array.waiting.waiting_tasks or ()) else []

    def label_of(self, job_id: str | None) -> str | None:
        """The label for a value of SLURM_JOB_ID, if that is one of our jobs."""
        if job_id and job_id.isascii() and job_id.isdigit() and len(job_id) < 11:
            job = self.jobs.get(int(job_id))
            return job.label if job else None
        return None

    def has_ids_for(self, count: int) -> bool:
        """Besides those that tasks will need when they get records of their own."""
        room = self._site.max_job_id - 1 - count
        if len(self.jobs) + self._array_tasks <= room:
            return True
        taken = sum(job_id < self._site.max_job_id for job_id in self.jobs.keys() | self.arrays.keys())
        waiting = (array.waiting for array in self.arrays.values() if array.waiting)
        return taken + sum(len(job.labels()) - 1 for job in waiting) <= room

    def next_id(self, unfiled: Container[int] = ()) -> int:
        """Use up a job id, or give 0 if none is free. Ids wrap around, and skip those still in the table."""
        first, end = self._site.first_job_id, self._site.max_job_id
        for job_id in chain(range(self.upcoming_id, end), range(first, end), range(1, first)):
            if job_id not in self.jobs and job_id not in self.arrays and job_id not in unfiled:
                self.upcoming_id = job_id + 1 if job_id + 1 < end else first
                return job_id
        return 0

    def file(self, job: Job) -> None:
        """Enter a record. One that is not finished also needs `count`."""
        self.jobs[job.id] = job
        if job.array and job.array.id not in self.arrays:
            self.arrays[job.array.id] = job.array
            self._array_tasks += len(job.array.indices)
        if not job.finished:
            self._list_as_unfinished(job)

    def count(self, job: Job, change: int) -> None:
        """Note that there are more or fewer unfinished jobs, or tasks, of this one's user and array."""
        request = job.request
        partition = request.partitions[0] if request.partitions else job.partition
        self.unfinished_by_user[request.uid] += change
        self.unfinished_by_membership[request.association_id, request.qos, partition] += change
        if job.array:
            job.array.unfinished += change

    def rename(self, job: Job, name: str) -> None:
        self._unname(job)
        job.request = replace(job.request, name=name)
        self._list_as_unfinished(job)

    def _list_as_unfinished(self, job: Job) -> None:
        self.unfinished[job.id] = job
        self.unfinished_by_name.setdefault(job.request.name, {})[job.id] = job

    def _list_as_finished(self, job: Job) -> None:
        del self.unfinished[job.id]
        self._unname(job)

    def _unname(self, job: Job) -> None:
        namesakes = self.unfinished_by_name[job.request.name]
        del namesakes[job.id]
        if not namesakes:
            del self.unfinished_by_name[job.request.name]

    def _forget(self, job: Job) -> None:
        del self.jobs[job.id]
        if array := job.array:
            if job.task_id is None:
                array.waiting = None
            else:
                del array.tasks[job.task_id]
            if not array.waiting and not array.tasks:
                del self.arrays[array.id]
                self._array_tasks -= len(array.indices)
