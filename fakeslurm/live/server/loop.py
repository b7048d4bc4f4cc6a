"""The loop that serves one cluster: its socket, its processes, and its clock."""

import contextlib
import math
import os
import selectors
import shutil
import socket
import threading
import time
import traceback
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING

from fakeslurm.commands import COMMANDS
from fakeslurm.journal.records import Closed, Sink
from fakeslurm.live.channel import Channel
from fakeslurm.live.clocks import CLOCKS
from fakeslurm.live.isolation.environment import path_without_cluster
from fakeslurm.live.isolation.folder import add_fakeslurm, furnish, make_folder, public_guard, remove_folder
from fakeslurm.live.isolation.preload import add_library, name_nodes
from fakeslurm.live.jobs.machine import LiveMachine
from fakeslurm.live.server.connection import Connection, WaitingCaller
from fakeslurm.live.server.options import DEFAULT_OPTIONS, ServerOptions
from fakeslurm.live.server.steering import Steering
from fakeslurm.model.clock import Clock
from fakeslurm.releases import RELEASES
from fakeslurm.scenario import Scenario, build

if TYPE_CHECKING:
    from fakeslurm.live.server.rest_port import RestPort

_LONGEST_SLEEP = 86400.0  # select refuses timeouts of years
_SHORTEST_SELECT = 0.001  # a shorter timeout is rounded up to this
_FOLDER_CHECK = 2.0  # seconds; without its folder, a detached cluster could never be stopped


class Server:
    """`serve` runs it in this thread, and `with server:` in another.

    A detached server is a process of its own, which `fakeslurm stop` may end.
    """

    def __init__(
        self,
        scenario: Scenario,
        options: ServerOptions = DEFAULT_OPTIONS,
        *,
        journal: Sink | None = None,
        folder: Path | None = None,
        detached: bool = False,
    ) -> None:
        self.scenario = scenario
        self.detached = detached
        self.stopping = False
        self.callers: set[WaitingCaller] = set()
        self._clock = Clock(time.time(), scenario.cluster.speed)
        self.clock_driver = CLOCKS[options.clock](self._clock)
        self._lock = threading.RLock()
        self._thread = threading.Thread(target=self.serve, name="fakeslurm", daemon=True)
        with contextlib.ExitStack() as stack:
            self.folder = make_folder(folder)
            self.selector = stack.enter_context(selectors.DefaultSelector())
            stack.callback(self._close_channels)  # last, so that `stop` hears when all is gone
            stack.callback(remove_folder, self.folder)  # if the warden has not
            furnish(self.folder, COMMANDS)
            if copy := public_guard(self.folder):  # the link to it goes if someone deletes the folder
                stack.callback(shutil.rmtree, copy, ignore_errors=True)
            self.clock_driver.open(self.folder)
            stack.callback(self.clock_driver.close)
            add_library(self.folder, COMMANDS, path_without_cluster(os.environ))
            self.machine = LiveMachine(
                self.folder,
                self.selector,
                self._clock,
                RELEASES[scenario.cluster.slurm_version],
                keep_remains=detached,
            )
            stack.callback(self.machine.close)
            # A shell remembers where it found a command, and would look for ours there after `stop`.
            if not (detached and shutil.which("fakeslurm", path=path_without_cluster(os.environ))):
                add_fakeslurm(self.folder)
            self._listener = stack.enter_context(socket.socket(socket.AF_UNIX))
            self._listener.bind(f"{self.folder}/socket")
            self._listener.listen(socket.SOMAXCONN)
            self._wakeup, self._alarm = map(stack.enter_context, socket.socketpair())
            for link in self._listener, self._wakeup, self._alarm:
                link.setblocking(False)
            self.selector.register(self._listener, selectors.EVENT_READ)
            self.selector.register(self._wakeup, selectors.EVENT_READ)
            self.cluster, self.injector = build(scenario, self._clock, self.machine, journal)
            name_nodes(self.folder, self.cluster.inventory.nodes)
            self.steering = Steering(
                scenario,
                self.cluster,
                self.injector,
                self.clock_driver,
                lambda: self.machine.warden.pid,
                self.stop if detached else None,
            )
            self.rest: RestPort | None = None
            if options.rest:
                from fakeslurm.live.server import rest_port

                self.rest = rest_port.RestPort(self.selector, self.cluster, self.callers, self.folder)
            self._resources = stack.pop_all()

    def __enter__(self) -> "Server":
        self._thread.start()
        return self

    def __exit__(self, *_exception: object) -> None:
        self.stop()
        self._thread.join()

    def stop(self) -> None:
        """Safe in a signal handler and in any thread."""
        self.stopping = True
        self._wake()

    @contextlib.contextmanager
    def locked(self) -> Iterator[None]:
        """Use the model from another thread."""
        with self._lock:
            if self.stopping:
                raise RuntimeError("this cluster has stopped")
            self._catch_up()
            try:
                yield
            finally:
                self._catch_up()
                self._wake()

    def serve(self, idle_limit: float = math.inf) -> None:
        """Until `stop`, or until nothing has happened and no job has run for `idle_limit` seconds."""
        longest_sleep = min(idle_limit, _FOLDER_CHECK if self.detached else _LONGEST_SLEEP)
        last_used = time.monotonic()
        try:
            while not self.stopping and (not self.detached or (self.folder / "socket").exists()):
                with self._lock:
                    self._catch_up()
                    patience = self._turn_away_stalled()
                    due = self.clock_driver.seconds_until_due()
                ready = self._wait(min(due, patience, longest_sleep))
                with self._lock:
                    if ready or due < longest_sleep:
                        last_used = time.monotonic()
                    elif time.monotonic() - last_used >= idle_limit and due >= idle_limit and self._is_idle():
                        break
                    for key, events in ready:
                        self._catch_up()
                        with _survive():
                            self._handle(key, events)
                    with _survive():
                        was_called = any(key.fileobj is not self._wakeup for key, _ in ready)
                        self.clock_driver.has_woken(was_called=was_called, is_silent=self._is_silent)
        finally:
            with self._lock:
                self._close()

    def _wait(self, seconds: float) -> list[tuple[selectors.SelectorKey, int]]:
        if not 0 < seconds < _SHORTEST_SELECT:
            return self.selector.select(seconds)
        if ready := self.selector.select(0):
            return ready
        time.sleep(seconds)
        return self.selector.select(0)

    def _is_silent(self) -> bool:
        return not self.selector.select(0)

    def _turn_away_stalled(self) -> float:
        with _survive():
            return self.rest.turn_away_stalled() if self.rest else math.inf
        return 0

    def _handle(self, key: selectors.SelectorKey, events: int) -> None:
        if key.fileobj is self._wakeup:
            self._wakeup.recv(4096)
        elif key.fileobj is self._listener:
            self._accept()
        else:
            key.data.ready(events)

    def _accept(self) -> None:
        try:
            link, _ = self._listener.accept()
        except OSError:  # the caller has gone, or must wait until a descriptor is free
            return
        connection = Connection(self.selector, link, self.cluster, self.steering, self.callers)
        connection.channel.ready(selectors.EVENT_READ)

    def _catch_up(self) -> None:
        """Play what is due, going on after any event that fails."""
        while True:
            with _survive():
                self.clock_driver.catch_up()
                return

    def _is_idle(self) -> bool:
        return not self._channels() and not any(
            node.job_ids for node in self.cluster.inventory.nodes.values()
        )

    def _channels(self) -> list[Channel]:
        return [key.data for key in self.selector.get_map().values() if key.data]

    def _wake(self) -> None:
        with contextlib.suppress(OSError):
            self._alarm.send(b"\0")

    def _close(self) -> None:
        self.stopping = True
        with self._resources:
            self._catch_up()
            for caller in list(self.callers):
                caller.abandon()  # which gives a call that still waits its line in the journal
            if journal := self.cluster.journal:
                self.cluster.journal = None
                journal(Closed(self._clock.now))

    def _close_channels(self) -> None:
        for channel in self._channels():
            channel.close(quietly=True)


@contextlib.contextmanager
def _survive() -> Iterator[None]:
    """A bug of ours is reported, and the cluster goes on serving."""
    try:
        yield
    except Exception:
        traceback.print_exc()
