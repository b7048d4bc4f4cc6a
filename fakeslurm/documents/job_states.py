"""A job's state, which is a list: its base state, and then any flags."""

from collections.abc import Iterator
from typing import NamedTuple

from fakeslurm.documents import api_changes as changes
from fakeslurm.documents.envelope import Document, Listing
from fakeslurm.documents.shapes import TEXT, Field, Flags, ListOf, Object, View
from fakeslurm.rpc.job_info import JobInfo
from fakeslurm.vocabulary.states import BASE_STATES, State

_FLAGS = (
    "REQUEUED REQUEUE_HOLD SPECIAL_EXIT RESIZING CONFIGURING COMPLETING STOPPED REVOKED REQUEUE_FED "
    "RESV_DEL_HOLD SIGNALING STAGE_OUT"
)
STATE = Flags(f"{' '.join(BASE_STATES)} {_FLAGS}")


def state_words(shown: str, base: str = State.PENDING) -> tuple[str, ...]:
    """`shown` is the one word that a text listing has. Accounting keeps no base state beside a flag."""
    return (shown,) if shown in BASE_STATES else (base, shown)


def state_of(job: JobInfo) -> tuple[str, ...]:
    if job.shown_state in BASE_STATES:
        return (job.shown_state,)
    return State.PENDING if job.is_pending else job.state, job.shown_state


class _Named(NamedTuple):
    name: str
    job: JobInfo


def _each_task(listing: Listing[JobInfo], view: View) -> Iterator[_Named]:
    by_own_id = view.api.has(changes.TASKS_NAMED_BY_OWN_ID)
    for job in listing.items:
        if job.het_id is not None:
            yield _Named(f"{job.id if by_own_id else job.het_id}+{job.het_offset}", job)
        elif job.array_id is None:
            yield _Named(str(job.id), job)
        else:
            for task in job.waiting_tasks or (job.task_id,):
                yield _Named(f"{job.id if by_own_id else job.array_id}_{task}", job)


_JOB_STATE = Object[_Named](
    "job_state_resp_job",
    [Field("job_id", TEXT, "name"), Field("state", STATE, lambda named: state_of(named.job))],
)
JOB_STATES = Document[Listing[JobInfo]](
    "openapi_job_state_resp", [Field("jobs", ListOf(_JOB_STATE), read_with=_each_task)]
)
