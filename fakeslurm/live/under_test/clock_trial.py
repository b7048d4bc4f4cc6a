"""Whether a client that fails with nothing wrong does so only because time is virtual."""

import os
import time
from collections.abc import Callable, Sequence

from fakeslurm.audit.findings import Auditor, Result, allowing
from fakeslurm.audit.leaks import LEAK_WATCH
from fakeslurm.live.server.loop import Server
from fakeslurm.live.server.options import ServerOptions
from fakeslurm.live.under_test.command import run_command
from fakeslurm.live.under_test.job_output import JobOutput
from fakeslurm.scenario import Scenario

LONGEST_TRIAL = 120.0
# Seconds without a job in the queue. The wall clock would make a client that hangs cost the whole --timeout.
_PATIENCE, _PATIENCE_WITH_A_HANG = 35.0, 8.0


def try_healthy(
    argv: Sequence[str],
    healthy: Scenario,
    options: ServerOptions,
    timeout: float,
    allow: Sequence[str],
    cancelled: Callable[[], bool],
    *,
    after: Result | None = None,
) -> Result | None:
    """None if it was cut short. `after` is the failure in virtual time that the wall clock is to explain."""
    has_hung = after and any(finding.kind == "client-timeout" for finding in after.findings)
    patience = _PATIENCE_WITH_A_HANG if has_hung else _PATIENCE
    auditor, job_output, last_job = Auditor(), JobOutput(), time.monotonic()

    def has_had_enough() -> bool:
        nonlocal last_job
        with server.locked():
            if any(server.cluster.controller.unfinished_by_user.values()):
                last_job = time.monotonic()
        return cancelled() or (after is not None and time.monotonic() - last_job > patience)

    try:
        with (
            open(os.devnull, "wb") as output,
            Server(healthy, options, journal=allowing(auditor, allow)) as server,
        ):
            job_output.watch(server)
            limit = min(timeout, LONGEST_TRIAL) if after else timeout
            run_command(
                server, argv, output=output, timeout=limit, linger=LEAK_WATCH, cancelled=has_had_enough
            )
    except KeyboardInterrupt:
        return None
    finally:
        job_output.clear_away(None)
    return auditor.result()
