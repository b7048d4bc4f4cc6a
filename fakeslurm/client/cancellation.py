"""Cancelling jobs, and telling when that has held."""

from collections import defaultdict
from collections.abc import Iterable

from .calls import SlurmCommands
from .configuration import ClusterConfig
from .effects import Routine
from .evidence import TrackedJob, TrackedTask, is_final


def send_cancels(slurm: SlurmCommands, jobs: Iterable[TrackedJob]) -> Routine[None]:
    targets: dict[str, list[TrackedTask]] = defaultdict(list)
    for tracked in jobs:
        if tracked.id_reused or tracked.unidentified:
            continue
        for task in uncancelled(tracked):
            requeueable = task.seen is not None and task.seen.requeueable
            if requeueable and _will_be_requeued(task, tracked.under(slurm.config)):
                # scancel passes over a job that is completing, but not one that is waiting again.
                task.requeued_to_cancel = yield from slurm.requeue(tracked.name(task))
            targets[tracked.id if tracked.cancel_wanted else tracked.name(task)].append(task)
    for target in (yield from slurm.scancel(list(targets))):
        for task in targets[target]:
            task.cancel_acknowledged = True


def want_cancelled(tracked: TrackedJob) -> None:
    tracked.cancel_wanted = True
    for task in tracked.tasks.values():
        task.cancel_wanted = True


def uncancelled(tracked: TrackedJob) -> list[TrackedTask]:
    return [
        t for t in tracked.tasks.values() if t.cancel_wanted and not t.cancel_acknowledged and not t.stopped
    ]


def _will_be_requeued(task: TrackedTask, config: ClusterConfig) -> bool:
    """For the way that its script ended, once its epilog is over."""
    row = task.seen
    return bool(row and row.state == "COMPLETING" and config.requeues(row) and not task.requeued_to_cancel)


def confirm_cancels(tracked: TrackedJob, config: ClusterConfig) -> None:
    """To be called with a fresh answer from the controller."""
    for task in tracked.tasks.values():
        if not task.cancel_wanted:
            continue
        row = task.listed
        if tracked.id_reused:
            task.stopped = True
        elif row is None or (
            row.state == "COMPLETING" and not _will_be_requeued(task, tracked.under(config))
        ):
            # Neither proves anything alone: the row may be missing, the job about to be requeued.
            task.stopped = task.cancel_acknowledged or task.purged is not None
        else:
            task.stopped = is_final(row.state)
            task.cancel_acknowledged &= task.stopped  # it lives on, so cancel it again
