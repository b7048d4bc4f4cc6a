"""What srun and salloc share: each waits for a job's nodes in person, and hears signals meanwhile."""

from collections import deque
from collections.abc import Sequence
from typing import NoReturn

from fakeslurm.commands.invocation import Exit, LendStreams
from fakeslurm.commands.submission.options import Options
from fakeslurm.commands.submission.retrying import send_until_there_is_room
from fakeslurm.releases import changes
from fakeslurm.rpc.allocations import AllocateResources, JobHandle
from fakeslurm.rpc.waiting import Run
from fakeslurm.syntax.integers import integer_or_zero
from fakeslurm.vocabulary.errors import SlurmError
from fakeslurm.vocabulary.job_request import JobRequest
from fakeslurm.vocabulary.refusals import Refusal


class Requester:
    def __init__(self, options: Options) -> None:
        self.options = options
        self.call = options.call
        self.streams: object = None
        self.signals: deque[int] = deque()

    def borrow(self) -> Run[None]:
        self.call.on_signal = self._signalled
        self.streams = yield LendStreams()

    def _signalled(self, number: int) -> None:
        if number not in self.options.get("ignore-signals", ()):
            self.signals.append(number)
            self.call.wake()

    def info(self, message: str, *, source: str = "") -> None:
        """`source` is the function that a line names while it comes from a launch plugin."""
        if "quiet" not in self.options:
            from_plugin = source and not self.options.has(changes.LAUNCH_PLUGIN_BUILT_IN)
            self.call.info(f"launch/slurm: {source}: {message}" if from_plugin else message)

    def verbose(self, message: str, *, source: str = "") -> None:
        if "verbose" in self.options:
            self.info(message, source=source)

    def give_up(self, complaint: str) -> NoReturn:
        """End an --immediate request that would have to wait."""
        self.call.error(complaint)
        raise Exit(integer_or_zero(self.call.env.get("SLURM_EXIT_IMMEDIATE", "")) or 1)

    def ask_for_job(
        self, requests: Sequence[JobRequest], command: Sequence[str], prefix: str
    ) -> Run[JobHandle]:
        """There is a request for each component. `prefix` goes before the reason for a refusal."""
        job, *followers = requests
        if followers and self.options.get("immediate") == 1:  # it would have to wait for backfill
            self.options.refuse(f"{prefix}Job can not start immediately")
        try:
            request = AllocateResources(job, tuple(command), self.call.env, tuple(followers))
            return (yield from send_until_there_is_room(self.call, request, self.signals))
        except SlurmError as refusal:
            self.options.refuse(*refusal.remarks, prefix + refusal.reason)

    def announce_new_job(self, job: JobHandle) -> None:
        if self.options.has(changes.NEW_JOB_ANNOUNCED):
            self.verbose(f"JobId={job.id} returned by the controller")

    def insist_on_start(self, job: JobHandle, prefix: str) -> None:
        """Under a bare --immediate, a job that is pending fails. `prefix` goes before most reasons."""
        if self.options.get("immediate") != 1:
            return
        obstacle, is_told = job.obstacle, self._tells_obstacle(job)
        refusal = Refusal.DEPENDENCY if obstacle in (Refusal.HELD, Refusal.RESERVATION_NOT_NOW) else obstacle
        job.fail_pending()
        if obstacle is Refusal.PARTITION_NOT_NOW and not is_told:
            self.options.refuse(f"Job allocation {job.id} has been revoked")
        if refusal is Refusal.BUSY:
            self.give_up(f"Unable to allocate resources: {refusal.reason}")
        self.options.refuse(prefix + refusal.reason)

    def tell_obstacle(self, job: JobHandle) -> None:
        if self._tells_obstacle(job):
            self.info(job.obstacle.reason)

    def _tells_obstacle(self, job: JobHandle) -> bool:
        if job.obstacle is not Refusal.PARTITION_NOT_NOW:
            return job.obstacle in (Refusal.HELD, Refusal.NODE_OUT, Refusal.RESERVATION_NOT_NOW)
        is_too_long = job.reason == "PartitionTimeLimit"
        return not (is_too_long and self.options.has(changes.PARTITION_TIME_LIMIT_WAITS_SILENTLY))
