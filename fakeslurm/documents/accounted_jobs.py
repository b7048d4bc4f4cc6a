"""Jobs in accounting, each with its steps."""

from fakeslurm.documents import api_changes as changes
from fakeslurm.documents.accounted_steps import STEP, allocated, cpu_time, expanded_path
from fakeslurm.documents.envelope import Document, Listing
from fakeslurm.documents.job_states import STATE, state_words
from fakeslurm.documents.shapes import BOOLEAN, INT32, INT64, TEXT, TEXTS, Field, Flags, ListOf, Object, View
from fakeslurm.documents.tres import AMOUNTS
from fakeslurm.documents.values import (
    ENDLESS,
    EXIT_CODE,
    GROUP,
    MINUTES,
    NO_VALUE,
    NUMBER32,
    NUMBER64,
    SLUID,
    USER,
    cluster_name,
)
from fakeslurm.rpc.accounted_line import AccountedLine
from fakeslurm.syntax import hostlist
from fakeslurm.vocabulary.states import State

F = Field[AccountedLine]

_FLAGS = {
    "SchedSubmit": "STARTED_ON_SUBMIT",
    "SchedMain": "STARTED_ON_SCHEDULE",
    "SchedBackfill": "STARTED_ON_BACKFILL",
    "StartReceived": "START_RECEIVED",
}


def _task_mask(line: AccountedLine) -> str:
    tasks = line.job.waiting_tasks
    return f"0x{sum(1 << task for task in tasks):X}" if tasks else ""


def _association_user(line: AccountedLine, view: View) -> str | None:
    return view.users.user_name(line.request.uid) if line.job.association_id else None


def _eligible(line: AccountedLine) -> float | None:
    job = line.job
    return ENDLESS if job.eligible_time is None and job.is_throttled else job.eligible_time


def _start(line: AccountedLine) -> int | None:
    if line.start is not None or line.job.end_time is None:
        return line.start
    return line.end if line.job.starts_at_its_end else NO_VALUE


def _derived_status(line: AccountedLine) -> int | None:
    return None if line.state is State.NODE_FAIL else line.job.derived_status


def _memory_per_cpu(line: AccountedLine) -> int | None:
    request = line.request
    if request.memory_per_node is not None:
        return None
    return request.imposed.memory_per_cpu if request.memory_per_cpu is None else request.memory_per_cpu


_BY_ID = changes.ACCOUNTED_ASSOCIATION_BY_ID
_FILES = changes.ACCOUNTED_WAIT_AND_FILES
_ASSOCIATION = Object[AccountedLine](
    "assoc_short",
    [
        F("account", TEXT, "request.account", until=_BY_ID),
        F("account", TEXT, since=_BY_ID),
        F("cluster", TEXT, read_with=cluster_name),
        F("partition", TEXT),
        F("user", TEXT, read_with=_association_user, until=_BY_ID),
        F("user", TEXT, since=_BY_ID),
        F("id", INT32, "job.association_id"),
    ],
)
_JOB = Object[AccountedLine](
    "job",
    [
        F("account", TEXT, "request.account"),
        F("comment/administrator", TEXT, "job.admin_comment"),
        F("comment/job", TEXT, "job.comment"),
        F("comment/system", TEXT),
        F("allocation_nodes", INT32, "job.allocated.nodes"),
        F("array/job_id", INT32, "job.array_id"),
        F(
            "array/limits/max/running/tasks",
            INT32,
            lambda line: line.job.array_throttle if line.job.id == line.job.array_id else 0,
        ),
        F("array/task_id", NUMBER32, "job.task_id"),
        F("array/task", TEXT, _task_mask),
        F("association", _ASSOCIATION, lambda line: line),
        F("block", TEXT),
        F("cluster", TEXT, read_with=cluster_name),
        F("constraints", TEXT, "request.constraint"),
        F("container", TEXT, "request.details.container"),
        F("sluid", SLUID, "job.sluid", since=changes.SLUIDS_EVERYWHERE),
        F("derived_exit_code", EXIT_CODE, _derived_status),
        F("time/elapsed", INT32, "elapsed"),
        F("time/eligible", INT64, _eligible),
        F("time/end", INT64, "end"),
        F("time/planned", NUMBER64, "waited", since=_FILES),
        F("time/start", INT64, _start),
        F("time/submission", INT64, "job.submit_time"),
        F("time/suspended", INT32, "suspended"),
        *cpu_time("system", user=False, system=True),
        F("time/limit", MINUTES, "job.time_limit"),
        *cpu_time("total", user=True, system=True),
        *cpu_time("user", user=True, system=False),
        F("exclusive", TEXT, "job.exclusive", since=changes.SHARING_AS_TEXT),
        F("exit_code", EXIT_CODE, "job.status"),
        F("extra", TEXT),
        F("failed_node", TEXT, "job.failed_node"),
        F("flags", Flags(" ".join(_FLAGS.values())), lambda line: [_FLAGS[flag] for flag in line.job.flags]),
        F("group", GROUP, "request.gid"),
        F("het/job_id", INT32, lambda line: (place := line.job.het_place) and place[0]),
        F("het/job_offset", NUMBER32, lambda line: (place := line.job.het_place) and place[1]),
        F("job_id", INT32, "job.id"),
        F("name", TEXT, "job.name"),
        F("licenses", TEXT, "request.details.licenses"),
        F("mcs/label", TEXT),
        F("nodes", TEXT, lambda line: hostlist.fold(line.job.nodes) or "None assigned"),
        F("oversubscribe", TEXT, "job.oversubscribe", since=changes.SHARING_AS_TEXT),
        F("partition", TEXT, "job.partition"),
        F("hold", BOOLEAN, lambda line: not line.job.priority),
        F("priority", NUMBER32, "job.priority"),
        F("qos", TEXT, "request.qos"),
        F("qosreq", TEXT, "request.details.asked_qos", since=changes.ACCOUNTED_RESTARTS_AND_ASKED_QOS),
        F("required/CPUs", INT32, "job.requested.cpus"),
        F("required/memory_per_cpu", NUMBER64, _memory_per_cpu),
        F("required/memory_per_node", NUMBER64, "request.memory_per_node"),
        F("kill_request_user", USER, "job.cancelled_by"),
        F("restart_cnt", INT32, "job.restarts", since=changes.ACCOUNTED_RESTARTS_AND_ASKED_QOS),
        F("reservation/id", INT32, "job.reservation_id"),
        F("reservation/name", TEXT, "job.reservation"),
        F("reservation/requested", TEXT, "request.details.reservation", since=changes.REQUESTED_RESERVATION),
        F("script", TEXT),
        F("segment_size", INT32, "request.details.segment_size", since=changes.SEGMENT_SIZE),
        F("original_sluid", SLUID, "job.first_attempt.sluid", since=changes.SLUIDS_EVERYWHERE),
        F("stdin_expanded", TEXT, read_with=expanded_path("stdin"), since=_FILES),
        F("stdout_expanded", TEXT, read_with=expanded_path("stdout"), since=_FILES),
        F("stderr_expanded", TEXT, read_with=expanded_path("stderr"), since=_FILES),
        F("stdout", TEXT, lambda line: line.file_name("stdout"), since=_FILES),
        F("stderr", TEXT, lambda line: line.file_name("stderr"), since=_FILES),
        F("stdin", TEXT, lambda line: line.file_name("stdin"), since=_FILES),
        F("state/current", STATE, lambda line: state_words(line.state)),
        F("state/reason", TEXT, "job.reason"),
        F("steps", ListOf(STEP), "step_lines"),
        F("submit_line", TEXT, "request.submit_line"),
        F("tres/allocated", AMOUNTS, allocated),
        F("tres/requested", AMOUNTS, "requested_amounts"),
        F("used_gres", TEXT),
        F("user", USER, "request.uid"),
        F("wckey/wckey", TEXT, "request.details.wckey"),
        F("wckey/flags", TEXTS),
        F("working_directory", TEXT, "request.work_dir"),
    ],
)

ACCOUNTED_JOBS = Document[Listing[AccountedLine]](
    "openapi_slurmdbd_jobs_resp", [Field("jobs", ListOf(_JOB), "items")]
)
