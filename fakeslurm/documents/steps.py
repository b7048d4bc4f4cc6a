"""The steps that are running."""

from collections.abc import Sequence

from fakeslurm.documents import api_changes as changes
from fakeslurm.documents.envelope import LAST_UPDATE, Caution, Document, Listing, if_empty
from fakeslurm.documents.job_states import STATE
from fakeslurm.documents.shapes import INT32, INT64, TEXT, Field, ListOf, Object, View
from fakeslurm.documents.values import (
    DISTRIBUTION,
    HOSTS,
    MINUTES,
    MOMENT,
    NO_VALUE,
    NUMBER32,
    NUMBER64,
    SLUID,
    USER,
    cluster_name,
)
from fakeslurm.documents.versions import Api
from fakeslurm.rpc.resource_text import format_tres
from fakeslurm.rpc.step_info import StepInfo

F = Field[StepInfo]


def _frequency(step: StepInfo) -> int | None:
    return None if step.is_from_srun else 0


def _expanded(stream: str) -> F:
    def read(step: StepInfo, view: View) -> str | None:
        pattern = getattr(step, stream)
        return pattern and step.path(pattern, view.users.user_name)

    return F(f"{stream}_expanded", TEXT, read_with=read, since=changes.STEPS_HAVE_FILES_AND_LIMITS)


_STEP = Object[StepInfo](
    "step_info",
    [
        F("array/job_id", INT32, "job.array_id"),
        F("array/task_id", INT64, lambda step: NO_VALUE if step.job.task_id is None else step.job.task_id),
        F("cluster", TEXT, read_with=cluster_name),
        F("container", TEXT),
        F("container_id", TEXT),
        F("container_type", TEXT, since=changes.CONTAINER_TYPE),
        *(F(f"cpu/frequency/{part}", NUMBER32, _frequency) for part in ("min", "max", "governor")),
        *(F(f"tres/per/{unit}", TEXT) for unit in ("cpu", "memory", "step")),
        F("tres/per/node", TEXT, "tres_per_node"),
        F("tres/per/socket", TEXT),
        F("tres/per/task", TEXT, "tres_per_task"),
        F("tres/allocation", TEXT, lambda step: step.tres and format_tres(step.tres, by_name=True)),
        F("tres/binding", TEXT),
        F("tres/frequency", TEXT),
        F("name", TEXT, "name"),
        F("network", TEXT),
        F("nodes", HOSTS, "nodes"),
        F("number_cpus", INT32, "cpu_count"),
        F("number_tasks", INT32, "task_count"),
        F("partition", TEXT, "job.partition"),
        F("reserved_ports", TEXT),
        F("time/running", NUMBER64, "run_time"),
        F("time/start", MOMENT, "start_time"),
        F("time/limit", MINUTES, "time_limit"),
        F("srun/host", TEXT, "srun_host"),
        F("srun/pid", INT32),
        F("state", STATE, lambda step: [step.state]),
        F("sluid", SLUID, "job.sluid", since=changes.SLUIDS_EVERYWHERE),
        F("id", TEXT, lambda step: f"{step.job.id}.{step.id}"),
        *(
            F(stream, TEXT, stream, since=changes.STEPS_HAVE_FILES_AND_LIMITS)
            for stream in ("stderr", "stdin", "stdout")
        ),
        *map(_expanded, ("stdin", "stdout", "stderr")),
        F("submit_line", TEXT, "submit_line"),
        F("task/distribution", DISTRIBUTION, "distribution"),
        F("user", USER, "job.uid"),
    ],
)
_PLACE_HOLDER = Caution(f"Dumping ({NO_VALUE:#x}) as place holder for null")


def _cautions(listing: Listing[StepInfo], api: Api) -> Sequence[Caution]:
    if listing.items and api.has(changes.PLACE_HOLDERS_WARNED_OF):
        return [_PLACE_HOLDER for step in listing.items if step.job.task_id is None]
    return if_empty("Zero steps to dump")(listing, api)


STEPS = Document[Listing[StepInfo]](
    "openapi_step_info_resp", [Field("steps", ListOf(_STEP), "items"), LAST_UPDATE], _cautions
)
