"""Slurm's commands on a cluster in memory, with a clock that only the test moves."""

import errno
import io
import os
from dataclasses import dataclass
from datetime import UTC, datetime

from fakeslurm.commands.invocation import ReadFile, ReadLine, WriteFile
from fakeslurm.commands.runner import Runner
from fakeslurm.model.clock import Clock
from fakeslurm.model.cluster import SimulatedCluster
from fakeslurm.model.running.memory_machine import MemoryMachine
from fakeslurm.releases import RELEASES
from fakeslurm.rpc.gateway import Gateway
from fakeslurm.rpc.request import Caller
from fakeslurm.site.description import Outcome, Site

START = datetime(2030, 1, 7, 12, tzinfo=UTC).timestamp()
# A job with one of these names runs that way; any other succeeds at once.
OUTCOMES = (
    Outcome("long*", runtime=3600),
    Outcome("minute*", runtime=60),
    Outcome("fail*", runtime=10, exit_code=3),
)


@dataclass
class Result:
    """`status` is None while the command still waits."""

    files: dict
    stdin: io.StringIO
    stdout: str = ""
    stderr: str = ""
    status: int | None = None
    runner: Runner | None = None

    def write(self, stdout, stderr):
        self.stdout += stdout
        self.stderr += stderr

    def exit(self, status):
        self.status = status & 0xFF

    def fulfil(self, request, runner):
        if isinstance(request, WriteFile):
            self.files[request.path] = request.text
            runner.resume()
        elif isinstance(request, ReadLine):
            runner.resume((self.stdin.readline(), False))
        elif not isinstance(request, ReadFile):
            runner.resume([])
        elif request.path is None:
            runner.resume(self.stdin.read())
        else:
            runner.resume(self.files.get(request.path, OSError(errno.ENOENT, os.strerror(errno.ENOENT))))


class Harness:
    def __init__(self, version="24.11", *, speed=1, outcomes=OUTCOMES, users=(), **config):
        self.clock = Clock(START, speed)
        self.machine = MemoryMachine(self.clock)
        self.journal = []
        config = Site(release=RELEASES[version], outcomes=outcomes, **config).with_users(users)
        self.cluster = SimulatedCluster(config, self.clock, self.machine, self.journal.append)

    def run(self, *argv, stdin="", env=None, uid=0):
        """Run a command as far as it goes without moving the clock."""
        result = Result(self.machine.files, io.StringIO(stdin))
        caller = Caller({"TZ": "UTC", **(env or {})}, cwd="/home/work", uid=uid, gid=uid)
        result.runner = Runner(Gateway(self.cluster, caller, argv[0]), argv, result)
        result.runner.resume()
        self.clock.advance(0)
        return result

    def output(self, *argv, **how):
        """The stdout of a command that must succeed."""
        result = self.run(*argv, **how)
        assert result.status == 0, result.stderr
        return result.stdout

    def submit(self, *options):
        return self.output("sbatch", "--parsable", *options, "--wrap", "true").strip()

    def advance(self, seconds):
        self.clock.advance(seconds)
