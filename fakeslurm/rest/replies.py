"""The documents that only slurmrestd gives: its answers to a submission, an update and a signal."""

from typing import NamedTuple

from fakeslurm.documents.envelope import Document
from fakeslurm.documents.shapes import INT32, TEXT, TEXTS, Field, ListOf, Object, OrNull
from fakeslurm.documents.values import NUMBER32
from fakeslurm.rest import api_changes as changes
from fakeslurm.rest.call import Cause
from fakeslurm.rest.problems import Problem
from fakeslurm.rpc.submit_unchecked_job import QueuedJob

_OLD = changes.SUBMISSION_HAS_NO_RESULT

SUBMITTED = Document[QueuedJob](
    "openapi_job_submit_response",
    [
        Field("result/job_id", INT32, lambda job: job.id, until=_OLD),
        Field("result/step_id", TEXT, value="batch", until=_OLD),
        Field("result/error_code", INT32, lambda job: (job.caveat or Problem.NONE).errno, until=_OLD),
        Field("result/error", TEXT, lambda job: (job.caveat or Problem.NONE).reason, until=_OLD),
        Field("result/job_submit_user_msg", TEXT, lambda job: job.notice, until=_OLD),
        Field("job_id", INT32, lambda job: job.id),
        Field("step_id", TEXT, value="batch"),
        Field("job_submit_user_msg", TEXT, lambda job: job.notice),
    ],
)

_TASK_RESULTS = ListOf(Object(None, []))  # Slurm leaves it empty, even when it refuses some tasks of an array
UPDATED = Document[tuple[()]](
    "openapi_job_post_response",
    [
        Field("results", _TASK_RESULTS, until=changes.NO_RESULTS_ARE_NULL),
        Field("results", OrNull(_TASK_RESULTS), since=changes.NO_RESULTS_ARE_NULL),
        *(Field(key, TEXT, until=_OLD) for key in ("job_id", "step_id", "job_submit_user_msg")),
    ],
)


class Signalled(NamedTuple):
    name: str  # as the client gave it
    job_id: int | None  # None if there is no such job
    outcome: Cause


_SIGNALLED = Object[Signalled](
    "kill_jobs_resp_job",
    [
        Field("error/string", TEXT, lambda job: job.outcome.reason),
        Field("error/code", INT32, lambda job: job.outcome.errno),
        Field("error/message", TEXT, lambda job: job.outcome.reason if job.outcome.errno else ""),
        Field("step_id", TEXT, lambda job: job.name),
        Field("job_id", NUMBER32, lambda job: job.job_id),
        Field("federation/sibling", TEXT),
    ],
)
JOB_SIGNALLED = Document[list[Signalled]](
    "openapi_kill_job_resp", [Field("status", ListOf(_SIGNALLED), list, since=changes.SIGNAL_HAS_STATUS)]
)
JOBS_SIGNALLED = Document[list[Signalled]](
    "openapi_kill_jobs_resp", [Field("status", ListOf(_SIGNALLED), list)]
)
NO_JOB_STATES = Document[tuple[()]]("openapi_job_state_resp", [Field("jobs", OrNull(TEXTS))])
