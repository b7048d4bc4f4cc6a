"""One run of the client that `check` or `explore` was given."""

import os
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import IO

from fakeslurm.audit.findings import Auditor, Result, allowing
from fakeslurm.audit.leaks import LEAK_WATCH
from fakeslurm.live.server.loop import Server
from fakeslurm.live.server.options import ServerOptions
from fakeslurm.live.under_test.command import run_command
from fakeslurm.live.under_test.job_output import JobOutput
from fakeslurm.scenario import Scenario


class CannotStart(OSError):
    """The client's command is missing, or is not a program."""


@dataclass(frozen=True)
class ClientUnderTest:
    argv: Sequence[str]
    timeout: float
    allow: Sequence[str]
    should_stop: Callable[[Server], bool]

    def run(self, server: Server, output: IO[bytes], job_output: JobOutput) -> bool:
        """False if it was stopped."""
        job_output.watch(server)
        try:
            run_command(
                server,
                self.argv,
                output=output,
                timeout=self.timeout,
                linger=LEAK_WATCH,
                cancelled=lambda: self.should_stop(server),
            )
        except OSError as error:
            raise CannotStart(error.errno, error.strerror) from None
        except KeyboardInterrupt:
            return False
        return True

    def run_quietly(self, scenario: Scenario, options: ServerOptions) -> Result | None:
        """It leaves no output and no journal. None if it was stopped."""
        auditor, job_output = Auditor(), JobOutput()
        try:
            with (
                open(os.devnull, "wb") as output,
                Server(scenario, options, journal=allowing(auditor, self.allow)) as server,
            ):
                has_ended = self.run(server, output, job_output)
        finally:
            job_output.clear_away(None)
        return auditor.result() if has_ended else None
