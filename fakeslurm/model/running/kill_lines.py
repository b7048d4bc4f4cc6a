"""The line that slurmstepd writes to the stderr of a step that it kills."""

from fakeslurm.model.records.jobs import Job, Step
from fakeslurm.model.state import ClusterState
from fakeslurm.releases import changes
from fakeslurm.syntax.signals import describe_signal
from fakeslurm.vocabulary.states import State

KILL_CAUSES = {
    State.TIMEOUT: "TIME LIMIT",
    State.PREEMPTED: "PREEMPTION",
    State.NODE_FAIL: "NODE FAILURE, SEE SLURMCTLD LOG FOR DETAILS",
    State.REQUEUED: "JOB REQUEUE",
}


def kill_line(cluster: ClusterState, job: Job, step: Step, number: int, cause: str) -> str:
    """`number` is the signal, which is named only where there is no other cause."""
    what = f"JOB {job.id}" if step.id == "batch" else f"STEP {job.id}.{step.id}"
    fate = f"CANCELLED AT {cluster.node_time:%Y-%m-%dT%H:%M:%S}"
    if job.state is State.FAILED:
        fate = "FAILED (non-zero exit code or other failure mode)"
    elif cause:
        fate += f" DUE TO {cause}"
    elif cluster.site.release.has(changes.KILL_LINE_NAMES_SIGNAL):
        fate += f" DUE to SIGNAL {describe_signal(number)}"
    return cluster.stepd_error(f"*** {what} ON {step.allocation[0].node.name} {fate} ***")
