"""srun while its tasks run: it reports their exits, and acts on the signals that it gets."""

import math
import signal
from collections.abc import Sequence
from typing import NamedTuple

from fakeslurm.commands.srun.process import SrunProcess
from fakeslurm.releases import changes
from fakeslurm.rpc.allocations import JobHandle
from fakeslurm.rpc.create_step import StepHandle
from fakeslurm.rpc.waiting import Run, Wait
from fakeslurm.syntax.arrays import format_indices
from fakeslurm.syntax.signals import describe_signal
from fakeslurm.vocabulary import wait_status
from fakeslurm.vocabulary.machine import Launch
from fakeslurm.vocabulary.states import State

_OUT_OF_MEMORY_EXIT = 1
_SECOND_INTERRUPT = 1  # seconds


def exit_code(status: int) -> int:
    if status == wait_status.OUT_OF_MEMORY:
        return _OUT_OF_MEMORY_EXIT
    number = wait_status.signal_of(status)
    return 128 + number if number else wait_status.code_of(status)


class StepEnd(NamedTuple):
    status: int  # the worst of the tasks'
    interrupted: bool  # the user gave the step up


def supervise(parts: Sequence["Supervisor"]) -> Run[StepEnd]:
    """Launch each part of a step, and see all of them out."""
    srun = parts[0].srun
    for part in parts:
        part.start()
    running = list(parts)
    while True:
        while srun.signals:
            number = srun.signals.popleft()
            for part in running:
                part.on_signal(number)
        running = [part for part in running if not part.has_ended()]
        if not running:
            break
        for part in running if any(part.has_bad_exit for part in parts) else ():
            part.end_for_bad_exit()
        if doomed := [part for part in running if part.must_be_killed()]:
            for part in doomed:
                yield from part.kill()
        else:
            yield Wait(timeout=min(part.give_up_at for part in running) - srun.call.now)
    for part in parts:
        part.conclude()
    return StepEnd(
        max((part.status for part in parts), key=_gravity), any(part.interrupted for part in parts)
    )


def _gravity(status: int) -> tuple[int, int]:
    return wait_status.signal_of(status), status


class Supervisor:
    """Of one part of a step. Most steps have only one."""

    def __init__(self, srun: SrunProcess, job: JobHandle, step: StepHandle, launch: Launch) -> None:
        self.srun = srun
        self._call = srun.call
        self._job = job
        self._step = step
        self._launch = launch
        self._step_name = f"StepId={job.id}.{step.id}"
        self._node_of = {
            rank: share.node for share, ranks in zip(step.shares, step.ranks, strict=True) for rank in ranks
        }
        self._exited: dict[int, int] = {}
        self._unreported: list[int] = []
        self.give_up_at = math.inf
        self._last_interrupt = -math.inf
        self._aborted = self._terminating = self._forced = False
        self._fatal_signal = 0  # that the step is about to get
        self.interrupted = self.has_bad_exit = False

    @property
    def status(self) -> int:
        if self._step.is_out_of_memory:
            return wait_status.OUT_OF_MEMORY
        if self._job.state is State.NODE_FAIL:
            return wait_status.exited(int(self._call.release.has(changes.NODE_FAILURE_EXITS_ONE)))
        return max(self._exited.values(), key=_gravity)

    def start(self) -> None:
        self._announce()
        self._step.launch(self._launch, self)

    def has_ended(self) -> bool:
        self._report_exits()
        return len(self._exited) == len(self._node_of)

    def must_be_killed(self) -> bool:
        if self._call.now >= self.give_up_at:
            self._stop_waiting()
        return bool(self._fatal_signal)

    def end_for_bad_exit(self) -> None:
        if not self._terminating:
            self._terminate()
            self._fatal_signal = signal.SIGTERM

    def conclude(self) -> None:
        killed = {signal.SIGKILL, signal.SIGTERM} & set(map(wait_status.signal_of, self._exited.values()))
        if killed and not self._aborted and self.status != wait_status.OUT_OF_MEMORY:
            self.srun.info(f"Force Terminated {self._step_name}")

    def _announce(self) -> None:
        srun, nodes = self.srun, [*zip(self._step.shares, self._step.ranks, strict=True)]
        srun.verbose("CpuBindType=(null type)", source="launch_p_step_launch")
        for share, ranks in nodes:
            listed = f"[{format_indices(ranks)}]" if len(ranks) > 1 else ranks[0]
            srun.verbose(f"launching {self._step_name} on host {share.node}, {len(ranks)} tasks: {listed}")
        if not srun.options.has(changes.TOPOLOGY_PLUGIN_ROUTES):
            srun.verbose("route/default: init: route default plugin loaded")
        elif not srun.options.has(changes.TOPOLOGY_PLUGIN_LOADS_SILENTLY):
            srun.verbose("topology/default: init: topology Default plugin loaded")
        for share, ranks in nodes:
            srun.verbose(f"Node {share.node}, {len(ranks)} tasks started", source="_task_start")

    def task_exited(self, rank: int, status: int) -> None:
        self._exited[rank] = status
        self._unreported.append(rank)
        self._call.wake()

    def step_aborted(self) -> None:
        if not self._aborted:
            self._aborted = True
            if self._job.state is State.NODE_FAIL:
                self._call.error(f"Node failure on {self._step.failed_node}")
            patience = self._call.site.kill_wait + 2
            self.srun.info(f"Job step aborted: Waiting up to {patience} seconds for job step to finish.")
            self._call.wake()

    def write_error(self, line: str) -> None:
        task = self._launch.tasks[0]
        if line.startswith("srun: "):
            self._call.err(line)
        elif isinstance(task.stderr, str):
            self._call.gateway.machine.append(task.stderr, f"{task.label}{line}\n")
        else:
            (self._call.out if task.stderr == 1 else self._call.err)(task.label + line)
        self._call.wake()

    def _report_exits(self) -> None:
        ranks, self._unreported = self._unreported, []
        options = self.srun.options
        groups: dict[tuple[str, int], list[int]] = {}
        for rank in sorted(ranks):
            groups.setdefault((self._node_of[rank], self._exited[rank]), []).append(rank)
        for (node, status), group in groups.items():
            count = f"{len(group)} task{'s' * (len(group) > 1)}"
            notice = (
                f"Received task exit notification for {count} of {self._step_name} (status={status:#06x})."
            )
            self.srun.verbose(notice, source="_task_finish")
            if not status:
                self.srun.verbose(f"{node}: {_tasks(group)}: Completed", source="_task_finish")
            elif not self.interrupted:
                self._call.error(f"{node}: {_tasks(group)}: {self._describe(status)}")
            if status and options.get("kill-on-bad-exit", options.call.site.kill_on_bad_exit):
                self.has_bad_exit = True
                self.end_for_bad_exit()
        if ranks and options.get("wait") and not self._terminating:
            self.give_up_at = min(self.give_up_at, self._call.now + options["wait"])

    def _describe(self, status: int) -> str:
        if self._step.is_out_of_memory:
            return "Out Of Memory"
        if number := wait_status.signal_of(status):
            return describe_signal(number)
        return f"Exited with exit code {wait_status.code_of(status)}"

    def _terminate(self) -> None:
        self._terminating = True
        self.give_up_at = math.inf
        self.srun.info(f"Terminating {self._step_name}", source="_step_signal")

    def _stop_waiting(self) -> None:
        self.srun.info(f"First task exited {self.srun.options['wait']}s ago")
        self._list_tasks()
        self._terminate()
        self._fatal_signal = signal.SIGKILL

    def _list_tasks(self) -> None:
        by_state: dict[str, list[int]] = {"running": [], "exited abnormally": [], "exited": []}
        for rank in sorted(self._node_of):
            status = self._exited.get(rank)
            by_state["running" if status is None else "exited abnormally" if status else "exited"].append(
                rank
            )
        for state, ranks in by_state.items():
            if ranks:
                self.srun.info(f"{self._step_name} {_tasks(ranks)}: {state}")

    def on_signal(self, number: int) -> None:
        if number == signal.SIGCONT:
            self.srun.info("got SIGCONT")
        elif number == signal.SIGINT:
            self._on_interrupt()
        elif number in (signal.SIGQUIT, signal.SIGTERM, signal.SIGHUP):
            if number == signal.SIGQUIT:
                self.srun.info("Quit")
            self._force_termination()
        elif number != signal.SIGALRM:
            self._step.signal(number)

    def _on_interrupt(self) -> None:
        options = self.srun.options
        again = self._call.now - self._last_interrupt < _SECOND_INTERRUPT
        self._last_interrupt = self._call.now
        if not (again or "disable-status" in options or "quit-on-interrupt" in options):
            self.srun.info("interrupt (one more within 1 sec to abort)")
            self._list_tasks()
            return
        self.srun.info(f"sending Ctrl-C to {self._step_name}")
        self._step.signal(signal.SIGINT)
        if again or "quit-on-interrupt" in options:
            self.interrupted = True
            self._force_termination()

    def _force_termination(self) -> None:
        self.srun.info("job abort in progress" if self._forced else "forcing job termination")
        self._forced = True
        self._fatal_signal = signal.SIGKILL

    def kill(self) -> Run[None]:
        number, self._fatal_signal = self._fatal_signal, 0
        yield from self.srun.flush()  # so that srun's reasons come before slurmstepd's line
        self._step.kill(number)


def _tasks(ranks: Sequence[int]) -> str:
    return f"task{'s' * (len(ranks) > 1)} {format_indices(ranks)}"
