"""Clusters that outlive the command that started them, and reaching a cluster from outside."""

from __future__ import annotations

import contextlib
import fcntl
import json
import math
import os
import signal
import sys
import time
import traceback
from pathlib import Path
from typing import TYPE_CHECKING, Any, NoReturn

from fakeslurm.live.isolation.folder import is_cluster_folder, remove_folder
from fakeslurm.live.launcher import python_launcher
from fakeslurm.live.launcher.protocol import VERSION, FromCaller, ToCaller
from fakeslurm.live.server.options import DEFAULT_OPTIONS, SITE_VARIABLE, ServerOptions
from fakeslurm.live.text import decode

if TYPE_CHECKING:
    from fakeslurm.scenario import Scenario

IDLE_HOUR = 3600


class NoCluster(Exception):
    """Says why the cluster cannot be started or reached."""


def start(
    scenario: Scenario, options: ServerOptions, *, folder: Path | None = None, idle_limit: float = math.inf
) -> Path:
    """Fork a server, and give its folder once it listens. Call this before starting any thread."""
    reader, writer = os.pipe()
    if not os.fork():
        _serve(writer, scenario, options, folder, idle_limit)
    os.close(writer)
    with open(reader, "rb") as pipe:
        answer = os.fsdecode(pipe.read())
    if not answer.startswith("/"):
        raise NoCluster(f"the cluster {answer or 'died as it started'}")
    return Path(answer)


def _serve(
    writer: int, scenario: Scenario, options: ServerOptions, folder: Path | None, idle_limit: float
) -> NoReturn:
    try:
        from fakeslurm.live.server.loop import Server

        os.setsid()
        signal.signal(signal.SIGTERM, signal.SIG_DFL)
        # Whoever reads the caller's pipes must see them end, and its locks must not live on here.
        writer = os.dup2(writer, 3)
        os.closerange(4, max(map(int, os.listdir("/dev/fd"))) + 1)
        _redirect(os.devnull, 0, 1, 2)
        with open(writer, "wb", buffering=0) as pipe:
            try:
                server = Server(scenario, options, folder=folder, detached=True)
            except Exception as error:
                pipe.write(os.fsencode(f"could not start: {error}"))
                raise
            _redirect(server.folder / "log", 2)
            os.chdir("/")
            (server.folder / "ready").touch()  # the socket's file exists a moment before it listens
            try:
                pipe.write(os.fsencode(server.folder))
            except BrokenPipeError:  # nobody will ever know where it is
                server.stop()
        server.serve(idle_limit)
    except BaseException:
        traceback.print_exc()
    finally:
        os._exit(0)


def _redirect(path: str | Path, *streams: int) -> None:
    descriptor = os.open(path, os.O_RDWR | os.O_CREAT | os.O_APPEND, 0o600)
    for stream in streams:
        os.dup2(descriptor, stream)
    if descriptor not in streams:
        os.close(descriptor)


def named_cluster() -> str | None:
    """The folder of the cluster in use, running or not: the environment's, or else the checkout's own."""
    return os.environ.get(python_launcher.CLUSTER_VARIABLE) or python_launcher.checkout_cluster(sys.prefix)


def start_checkout_cluster() -> None:
    """Unless the environment names a cluster or the checkout's own exists, dead or alive."""
    folder = python_launcher.checkout_cluster(sys.prefix)
    if not folder or os.environ.get(python_launcher.CLUSTER_VARIABLE):
        return
    lock = os.open(sys.prefix, os.O_RDONLY)
    try:
        fcntl.flock(lock, fcntl.LOCK_EX)
        if not os.path.lexists(folder):
            from fakeslurm.scenario import amend, load_scenario

            scenario = load_scenario(os.environ.get(python_launcher.SCENARIO_VARIABLE) or None)
            scenario = amend(scenario, site=os.environ.get(SITE_VARIABLE) or None)
            start(scenario, DEFAULT_OPTIONS, folder=Path(folder), idle_limit=IDLE_HOUR)
    finally:
        os.close(lock)


def steer(folder: str, order: str, *arguments: object) -> Any:
    """Call a method of the cluster's `Steering`. Raises its ValueError."""
    try:
        with contextlib.closing(python_launcher.ServerLink(folder)) as link:
            link.send(FromCaller.STEER, b"%d" % VERSION, order.encode(), json.dumps(arguments).encode())
            kind, fields = link.receive()
    except OSError as error:
        raise NoCluster(python_launcher.explain(folder, error)) from error
    if kind == ToCaller.REFUSAL:
        raise ValueError(decode(fields[0]))
    if kind != ToCaller.ANSWER:  # it has turned us away as it would a launcher
        raise NoCluster(decode(fields[-1]).removeprefix("fakeslurm: ").strip())
    return json.loads(fields[0])


def stop(folder: str) -> None:
    """End a cluster, or clear away one that has died. Returns when nothing of it is left."""
    try:
        _resume(folder)
        _wait_for_end(steer(folder, "stop"))
    except NoCluster as error:
        if isinstance(error.__cause__, python_launcher.Suspended) and _is_detached(
            folder
        ):  # a debugger holds it
            os.kill(python_launcher.server_pid(folder), signal.SIGKILL)
        elif isinstance(error.__cause__, PermissionError | python_launcher.Suspended):
            raise
        elif os.path.lexists(folder) and not is_cluster_folder(Path(folder)):
            raise NoCluster(f"{folder} is not the folder of a cluster") from None
        remove_folder(Path(folder))


def _is_detached(folder: str) -> bool:
    return os.path.exists(f"{folder}/ready")


def _resume(folder: str) -> None:
    """Only while its socket is open is the number in the folder sure to be the server's."""
    with contextlib.suppress(OSError):
        if _is_detached(folder) and python_launcher.suspension(pid := python_launcher.server_pid(folder)):
            python_launcher.ServerLink(folder).close()
            os.kill(pid, signal.SIGCONT)


def _wait_for_end(pid: int) -> None:
    import psutil

    with contextlib.suppress(psutil.NoSuchProcess):
        server = psutil.Process(pid)
        while server.is_running() and (status := server.status()) != psutil.STATUS_ZOMBIE:
            if status == psutil.STATUS_STOPPED:
                server.resume()
            time.sleep(0.005)
