"""One run of a client under one scenario, with its output and journal kept."""

import os
import threading
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from fakeslurm.audit.conduct import LEAK_GRACE
from fakeslurm.audit.findings import Auditor, Result
from fakeslurm.audit.journal_file import JournalWriter
from fakeslurm.journal.records import to_all, with_rerun
from fakeslurm.live.launch import run_command
from fakeslurm.live.redaction import hiding_arguments
from fakeslurm.live.server import Server
from fakeslurm.scenario import Scenario

TAIL_LINES = 15
_TAIL_BYTES = 4096


class CannotStart(OSError):
    """The client's command is missing, or is not a program."""


@dataclass(frozen=True)
class Trial:
    scenario: Scenario
    rerun: list[str]
    output: Path
    journal: Path

    def run(self, argv: Sequence[str], timeout: float, cancel: threading.Event) -> Result | None:
        """Once `cancel` is set there is no result, unless the client had already gone wrong."""
        if cancel.is_set():
            return None
        self.journal.parent.mkdir(parents=True, exist_ok=True)  # an earlier run may have tidied it away
        auditor = Auditor()
        with (
            JournalWriter(self.journal) as writer,
            self.output.open("wb") as output,
            Server(
                self.scenario, journal=with_rerun(hiding_arguments(to_all(writer, auditor), argv), self.rerun)
            ) as server,
        ):
            try:
                run_command(
                    server, argv, output=output, timeout=timeout, linger=LEAK_GRACE, cancelled=cancel.is_set
                )
            except OSError as error:
                raise CannotStart(error.errno, error.strerror) from None
            except KeyboardInterrupt:
                with server.locked():
                    known = auditor.result()
                return known if known.verdict == "fail" else None
        return auditor.result()

    def tail(self) -> list[str]:
        try:
            with self.output.open("rb") as file:
                file.seek(max(0, file.seek(0, os.SEEK_END) - _TAIL_BYTES))
                return file.read(_TAIL_BYTES).decode(errors="replace").splitlines()[-TAIL_LINES:]
        except OSError as error:  # the client may have tidied it away
            return [f"({error.strerror})"]
