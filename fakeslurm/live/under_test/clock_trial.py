"""Whether a client that fails with nothing wrong does so only because time is virtual."""

import time
from dataclasses import replace

from fakeslurm.audit.findings import Result
from fakeslurm.live.server.loop import Server
from fakeslurm.live.server.options import ServerOptions
from fakeslurm.live.under_test.client import ClientUnderTest
from fakeslurm.scenario import Scenario

LONGEST_TRIAL = 120.0
# Seconds without a job in the queue. The wall clock would make a client that hangs cost the whole --timeout.
_PATIENCE, _PATIENCE_WITH_A_HANG = 35.0, 8.0


def passes_on_the_wall(
    client: ClientUnderTest, healthy: Scenario, options: ServerOptions, failure: Result
) -> bool:
    """`failure` is what the wall clock is to explain."""
    has_hung = any(finding.kind == "client-timeout" for finding in failure.findings)
    patience = _PATIENCE_WITH_A_HANG if has_hung else _PATIENCE
    last_job = time.monotonic()

    def has_had_enough(server: Server) -> bool:
        nonlocal last_job
        with server.locked():
            if any(server.cluster.controller.unfinished_by_user.values()):
                last_job = time.monotonic()
        return client.should_stop(server) or time.monotonic() - last_job > patience

    hurried = replace(client, timeout=min(client.timeout, LONGEST_TRIAL), should_stop=has_had_enough)
    result = hurried.run_quietly(healthy, options)
    return result is not None and result.verdict != "fail"
