"""A job's time on its nodes: start, steps, limits, signals, and the end.

A job ends in two stages. `end` gives it its final state and tells its steps to stop; once they all
have, it leaves its nodes, and is either retired or returned to the queue.
"""

import signal
from collections.abc import Callable, Iterator, Sequence
from functools import partial

from msgspec.structs import replace

from fakeslurm.journal.records import Finished
from fakeslurm.model.controller import Controller
from fakeslurm.model.records.jobs import Job, Requeue, Step, StepBook
from fakeslurm.model.records.nodes import Allocation
from fakeslurm.model.running.batch import new_batch_step, start_script
from fakeslurm.model.running.kill_lines import KILL_CAUSES, kill_line
from fakeslurm.model.state import ClusterState
from fakeslurm.releases import changes
from fakeslurm.syntax.durations import UNLIMITED
from fakeslurm.syntax.signals import describe_signal
from fakeslurm.vocabulary import wait_status
from fakeslurm.vocabulary.states import HELD_BY_USER, State

_ANNOUNCED = (signal.SIGTERM, signal.SIGKILL)
# Whichever component of a heterogeneous job meets one of these, all do. Otherwise they follow the leader.
_SHARED_FATES = (State.NODE_FAIL, State.PREEMPTED, State.REQUEUED)
END_REASONS = {
    State.FAILED: "NonZeroExitCode",
    State.TIMEOUT: "TimeLimit",
    State.NODE_FAIL: "NodeDown",
    State.OUT_OF_MEMORY: "OutOfMemory",
}


class Execution:
    def __init__(self, cluster: ClusterState, controller: Controller) -> None:
        self._controller = controller
        self._cluster = cluster
        self.step_books: dict[int, StepBook] = {}  # of the running jobs in which srun has been used
        self._told: set[Step] = set()  # running steps that have had their kill line

    def start(self, job: Job, allocation: Allocation) -> None:
        cluster = self._cluster
        job.scripted = job.outcome(cluster.site) is not None
        job.allocation = allocation
        job.is_accounted = True
        job.start_time = cluster.clock.now
        job.reason = "None"
        cluster.inventory.take(job.id, allocation)
        cluster.usage.begin(job, cluster.licenses.held_by(job.id))
        if job.array:
            job.array.running += 1
        self._controller.set_state(job, State.RUNNING)
        cluster.accounting_queue.send(job, "start")
        self.arm_timers(job)
        self._controller.dependencies.job_changed(job)
        if job.is_follower:
            self.launch(job)
            return
        for seams in tuple(cluster.seams):
            if job.state is State.RUNNING:
                seams.job_starting(job)
        self._launch_unless_held(job)

    def stall(self, job: Job) -> Callable[[], None]:
        """Keep a starting job's script back, at no cost to its time limit, until the result is called."""
        attempt = job.restarts
        job.stalls += 1
        job.awaits_launch = True
        job.disarm()

        def let_go() -> None:
            if job.restarts == attempt and job.awaits_launch:
                job.stalls -= 1
                self._launch_unless_held(job)

        return let_go

    def _launch_unless_held(self, job: Job) -> None:
        if job.state is not State.RUNNING or job.stalls:
            return
        if job.awaits_launch:
            job.awaits_launch = False
            job.unbilled = self._time_run(job)
            self.arm_timers(job)
        if not any(seams.delays_launch(job) for seams in tuple(self._cluster.seams)):
            self.launch(job)

    def _time_run(self, job: Job) -> float:
        return job.ran_before_suspend + self._cluster.clock.now - (job.suspend_time or job.start_time or 0)

    def launch(self, job: Job) -> None:
        """Start the extern step and the script of a job that has its nodes."""
        cluster = self._cluster
        for seams in tuple(cluster.seams):
            seams.job_launching(job)
        if job.state is State.RUNNING and cluster.site.extern_step:
            shares = tuple(replace(share, tasks=1) for share in job.allocation)
            self.begin_step(job, Step("extern", "extern", shares))
        if job.state is State.RUNNING and job.request.script is not None and not job.is_follower:
            step = new_batch_step(job)
            started = start_script(cluster, job, step, partial(self._script_ended, job, step))
            self.begin_step(job, step)
            if not started:
                self.finish_step(job, step, wait_status.OUTPUT_UNWRITABLE)

    def _script_ended(self, job: Job, step: Step, status: int) -> None:
        cluster = self._cluster
        cluster.backlog.now(partial(self.finish_step, job, step, status))
        if step.end_time is None and cluster.journal:
            cluster.journal(Finished(cluster.clock.now, job.label))

    def begin_step(self, job: Job, step: Step) -> None:
        """Record a step whose `processes` and `say` are ready."""
        step.start_time = self._cluster.clock.now
        job.steps += (step,)
        self._cluster.accounting_queue.send(job, "start", step)
        if step.id != "extern":
            for seams in tuple(self._cluster.seams):
                seams.step_started(job, step)

    def finish_step(self, job: Job, step: Step, status: int) -> None:
        """A step's processes are gone. The end of the batch step is the end of the job."""
        if step.end_time is not None:  # the controller had written it off
            return
        cluster = self._cluster
        step.processes = None
        step.end_time = cluster.clock.now
        state = _step_state(status) if step.state is State.RUNNING else step.state
        step.state, step.status = step.verdict or (state, status)
        if step.id != "extern":
            for seams in tuple(cluster.seams):
                seams.step_ending(job, step)
        step.say = None
        self._told.discard(step)
        job.steps = tuple(other for other in job.steps if other is not step)
        cluster.accounting_queue.send(job, "end", step)
        if isinstance(step.id, int):
            self._derive_status(job, step.status or 0)
        self._controller.notify(job)
        if step.id == "batch" and not job.completing:
            self.complete(job, step.status or 0)
        elif step.id != "extern":
            if step.id == "batch" and job.state is not State.NODE_FAIL:
                job.shown_status = step.status or job.shown_status
            self._leave_if_done(job)

    def _derive_status(self, job: Job, status: int) -> None:
        if status <= job.derived_status:
            return
        job.derived_status = status
        if job.completing and self._cluster.site.release.has(changes.LATE_STEP_STATUS_RECORDED):
            self._cluster.accounting_queue.send(job, "change")

    def complete(self, job: Job, status: int) -> None:
        """End a job with the status of its script, or of the srun that made it."""
        if status == wait_status.OUT_OF_MEMORY:
            self.end(job, State.OUT_OF_MEMORY, status=status)
        elif number := wait_status.signal_of(status):
            named = self._cluster.site.release.has(changes.FATAL_SIGNAL_NAMED_IN_REASON)
            reason = f"RaisedSignal:{number}({describe_signal(number)})" if named else "JobLaunchFailure"
            self.end(job, State.FAILED, status=status, reason=reason)
        elif requeuing := self._requeue_for(job, wait_status.code_of(status)):
            self.end(job, State.REQUEUED, status=status, requeuing=requeuing)
        else:
            self.end(job, State.FAILED if status else State.COMPLETED, status=status)

    def _requeue_for(self, job: Job, code: int) -> Requeue | None:
        """RequeueExit and RequeueExitHold."""
        site = self._cluster.site
        may = job.request.requeue or not site.release.has(changes.REQUEUE_EXIT_HEEDS_NO_REQUEUE)
        if not (code and may) or job.request.script is None:
            return None
        if code in site.requeue_exit:
            return Requeue(keeps_status=True)
        return (
            Requeue(HELD_BY_USER, special_exit=True, keeps_status=True)
            if code in site.requeue_exit_hold
            else None
        )

    def end(
        self,
        job: Job,
        state: State,
        *,
        status: int = 0,
        reason: str | None = None,
        by: int | None = None,
        requeuing: Requeue | None = None,
    ) -> None:
        """End a running or suspended job. With `requeuing`, it then returns to the queue."""
        cluster = self._cluster
        if was_suspended := job.state is State.SUSPENDED:
            self._use_cpus(job, 1)
            job.suspend_time = cluster.clock.now
        job.disarm()
        job.end_time = cluster.clock.now
        if state is State.NODE_FAIL:
            status = int(cluster.site.release.has(changes.NODE_FAILURE_EXITS_ONE))
        job.set_status(status)
        job.reason = reason or END_REASONS.get(state, "None")
        job.cancelled_by = by
        job.requeuing = requeuing
        job.completing = True
        self._controller.set_state(job, state)
        cluster.accounting_queue.send(job, "end")
        for seams in () if job.is_follower else tuple(cluster.seams):
            seams.job_ended(job)
        if state in _SHARED_FATES or (state is not State.TIMEOUT and not job.is_follower):
            for other in _on_nodes(job.components):
                self.end(other, state, status=status, reason=reason, by=by, requeuing=requeuing)
        for step in job.steps:
            if state is State.NODE_FAIL and step.id != "extern":
                step.verdict = (State.CANCELLED, None)
            if was_suspended and step.processes:  # it is not woken to clean up, and gets no kill line
                step.processes.signal(signal.SIGKILL)
            else:
                self.kill_step(job, step, KILL_CAUSES.get(state, ""))
        self._leave_if_done(job)

    def kill_step(self, job: Job, step: Step, cause: str = "", number: int = signal.SIGTERM) -> None:
        """Write slurmstepd's kill line, signal the step, and follow up with SIGKILL after KillWait."""
        processes = step.processes
        if not processes:
            return
        self._say_cancelled(job, step, number, cause)
        processes.signal(signal.SIGCONT)
        processes.signal(number)
        if not job.scripted:
            self._cluster.clock.after(
                self._cluster.site.kill_wait,
                lambda: processes.signal(signal.SIGKILL) if step.processes else None,
            )

    def _say_cancelled(self, job: Job, step: Step, number: int, cause: str = "") -> None:
        """Write slurmstepd's kill line, which a step gets only once."""
        if step.say and step not in self._told:
            self._told.add(step)
            step.say(kill_line(self._cluster, job, step, number, cause))

    def signal(self, job: Job, number: int, *, batch: bool = False, full: bool = False) -> None:
        """Signal the job's steps; with `batch` only its shell; with `full` every process."""
        for step in job.steps:
            if step.processes and (full or batch == (step.id == "batch")):
                if number in _ANNOUNCED:
                    self._say_cancelled(job, step, number)
                step.processes.signal(number, leaders_only=batch and not full)

    def signal_step(self, job: Job, step: Step, number: int, *, by: int | None) -> None:
        """Only a SIGKILL through the controller cancels the step. `by` is None if a signal bypasses it."""
        cancels = number == signal.SIGKILL and by is not None
        if cancels:
            step.cancelled_by = by
        if cancels or number == signal.SIGTERM:
            self._say_cancelled(job, step, number)
        if step.processes:
            step.processes.signal(number)

    def suspend(self, job: Job) -> None:
        """A suspended job gives up its CPUs and keeps its memory."""
        job.disarm()
        job.ran_before_suspend = self._time_run(job)
        job.suspend_time = self._cluster.clock.now
        self._use_cpus(job, -1)
        self._controller.set_state(job, State.SUSPENDED)
        self._cluster.accounting_queue.send(job, "change")
        self.signal(job, signal.SIGSTOP, full=True)
        self._controller.scheduler.wake()

    def resume(self, job: Job) -> None:
        job.suspend_time = self._cluster.clock.now
        self._use_cpus(job, 1)
        self._controller.set_state(job, State.RUNNING)
        self._cluster.accounting_queue.send(job, "change")
        self.signal(job, signal.SIGCONT, full=True)
        self.arm_timers(job)
        if job.awaits_launch:
            self._launch_unless_held(job)

    def arm_timers(self, job: Job) -> None:
        """Set the time limit and its warning signal going. Call again after changing the limit."""
        job.disarm()
        if job.time_limit == UNLIMITED or job.state is not State.RUNNING or job.awaits_launch:
            return
        clock = self._cluster.clock
        limit = clock.scaled(job.time_limit * 60) if job.scripted else job.time_limit * 60
        left = limit - self._time_run(job) + job.unbilled
        if (overtime := self._overtime(job)) != UNLIMITED:
            until_end = left + limit / max(job.time_limit, 1) * overtime
            job.timers = (self._cluster.backlog.after(until_end, lambda: self.end(job, State.TIMEOUT)),)
        if warning := job.request.warning:
            # Slurm looks every 30 s, so it never warns a script that has had no time to set its trap.
            due = max(left - warning.seconds_before, min(left / 2, 5))
            job.timers += (clock.after(due, partial(self.warn, job)),)

    def warn(self, job: Job) -> bool:
        """Send the signal that the job asked for before its time limit, and say whether one was sent."""
        # A script that asks for a warning handles it, so its stand-in is not sent one.
        if not (warning := job.request.warning) or job.scripted or job.warned:
            return False
        job.warned = True
        self.signal(job, warning.number, batch=warning.batch_only)
        return True

    def _overtime(self, job: Job) -> int:
        """OverTimeLimit, in minutes."""
        own = self._cluster.inventory.partitions[job.partition].settings.over_time_limit
        return self._cluster.site.over_time_limit if own is None else own

    def arm_step_timer(self, job: Job, step: Step) -> None:
        """Set a step's own time limit going. Call again after changing it."""
        limit, clock = step.time_limit, self._cluster.clock

        def expire() -> None:
            if step.processes and step.time_limit == limit and not job.completing:
                step.state = State.TIMEOUT
                self.kill_step(job, step, KILL_CAUSES[State.TIMEOUT])

        if limit and limit != UNLIMITED:
            clock.after(step.start_time + limit * 60 - clock.now, expire)

    def release_completing(self, job: Job) -> None:
        """Take back one of `job.completing_holds`."""
        job.completing_holds -= 1
        self._leave_if_done(job)

    def _leave_if_done(self, job: Job) -> None:
        if not job.completing or any(step.id != "extern" for step in job.steps):
            return
        for follower in _on_nodes(job.followers):  # of a leader that has run out of time
            self.complete(follower, job.shown_status)
        for extern in job.steps:
            self.finish_step(job, extern, 0)
        if job.completing_holds:
            return
        cluster = self._cluster
        job.completing = job.warned = job.stopped = False
        self.step_books.pop(job.id, None)
        job.false_state = job.stand_in = None
        job.unbilled = job.stalls = 0
        job.awaits_launch = False
        cluster.inventory.give_back(job.id, job.allocation, cluster.clock.now)
        cluster.licenses.give_back(job.id, cluster.clock.now)
        cluster.usage.end(job)
        if job.array:
            job.array.running -= 1
            self._controller.scheduler.array_has_room(job.array)
        self._controller.scheduler.wake()
        if job.requeuing:
            self._controller.return_to_queue(job, job.requeuing)
        else:
            self._controller.retire(job)

    def _use_cpus(self, job: Job, sign: int) -> None:
        for share in job.allocation:
            self._cluster.inventory.use_cpus(share, sign)


def _on_nodes(jobs: Sequence[Job]) -> Iterator[Job]:
    """Each is looked at only when its turn comes, since the end of one can end the others."""
    return (job for job in jobs if job.state in (State.RUNNING, State.SUSPENDED))


def _step_state(status: int) -> State:
    if status == wait_status.OUT_OF_MEMORY:
        return State.OUT_OF_MEMORY
    if wait_status.signal_of(status):
        return State.CANCELLED
    return State.FAILED if status else State.COMPLETED
