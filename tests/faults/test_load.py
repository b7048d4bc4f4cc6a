"""Faults that the client's own rate brings about."""

import pytest

from tests.faults.rig import Rig


def test_without_a_token_a_call_sleeps_and_never_fails():
    rig = Rig("rate-limit:bucket=3,refill=1")
    calls = [rig.finish("squeue", "-h") for _ in range(5)]
    assert [(result.status, result.stderr, seconds) for result, seconds in calls] == [
        (0, "", seconds) for seconds in (0, 0, 0, 1, 1)
    ]
    rig.advance(3)
    assert [rig.finish(command)[1] for command in ("squeue", "sinfo", "squeue", "sacct", "squeue")] == [
        0
    ] * 4 + [1]


def test_a_burst_slows_the_controller_until_calls_time_out_and_a_pause_heals_it():
    rig = Rig("controller-load:rpcs=10,period=10s")
    burst = [rig.run("scancel", "9") for _ in range(20)]
    assert [result.status for result in burst] == [0] * 10 + [None] * 10
    rig.advance(5)
    assert [result.status for result in burst] == [0] * 15 + [None] * 5
    rig.advance(5)
    assert burst[-2].status == 0 and "Socket timed out" in burst[-1].stderr
    assert rig.finish("squeue")[1] == 0


@pytest.mark.parametrize(("pause", "runs_out"), [(0.05, True), (0.5, False)])
def test_ports_go_by_the_pauses_that_the_client_chose(pause, runs_out):
    rig, statuses = Rig("port-exhaustion:ports=50,time_wait=10s"), set()
    for _ in range(60):
        statuses.add(rig.run("sacct").status)
        rig.clock.client_busy += 1  # a busy machine keeps it from its next call
        rig.advance(1 + pause)
    assert (1 in statuses) == runs_out


def test_ports_come_back_for_a_client_that_never_pauses():
    rig, statuses = Rig("port-exhaustion:ports=2,time_wait=10s"), []
    for _ in range(6):
        statuses.append(rig.run("sacct").status)
        rig.clock.client_busy += 4
        rig.advance(4)
    assert statuses == [0, 0, 1, 1, 1, 0]
